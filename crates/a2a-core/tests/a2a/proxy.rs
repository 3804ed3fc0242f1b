//! A TCP relay: another port for the same server, which can cut its connections.

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// Notifying the waiters of the result cuts every open connection.
pub(crate) fn relay(listener: TcpListener, to: SocketAddr) -> Arc<Notify> {
    let cut = Arc::new(Notify::new());
    let signal = cut.clone();
    tokio::spawn(async move {
        while let Ok((mut caller, _)) = listener.accept().await {
            let cut = signal.clone();
            tokio::spawn(async move {
                let mut server = TcpStream::connect(to).await.unwrap();
                tokio::select! {
                    _ = tokio::io::copy_bidirectional(&mut caller, &mut server) => {}
                    () = cut.notified() => {}
                }
            });
        }
    });
    cut
}
