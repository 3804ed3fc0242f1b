//! The peers on the system's allocator, with which they use less memory.

fn main() -> anyhow::Result<()> {
    peers::main()
}
