fn main() -> std::process::ExitCode {
    agent_host::main::<restaurant_agent::Restaurant>()
}
