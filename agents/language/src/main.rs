fn main() -> std::process::ExitCode {
    agent_host::main::<language_agent::Language>()
}
