//! The simulation's resources, for the real CLIs.

fn main() -> std::process::ExitCode {
    tfsdk::main::<tfsdk_simulation::resources::Sim>()
}
