//! A run that has checked nothing must not pass.

use std::process::Command;

#[test]
fn a_folder_with_no_recordings_fails() {
    let folder = tempfile::tempdir().unwrap();
    for made in ["", "traffic/some-sdk"] {
        std::fs::create_dir_all(folder.path().join(made)).unwrap();
        let run = Command::new(env!("CARGO_BIN_EXE_a2a-recordings"))
            .env_clear()
            .arg(folder.path())
            .output()
            .unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(String::from_utf8(run.stdout).unwrap().ends_with("0 passed, 1 failed\n"));
    }
}
