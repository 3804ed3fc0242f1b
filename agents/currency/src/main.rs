fn main() -> std::process::ExitCode {
    agent_host::main::<currency_agent::Currency>()
}
