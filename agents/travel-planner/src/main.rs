fn main() -> std::process::ExitCode {
    agent_host::main::<travel_planner_agent::Planner>()
}
