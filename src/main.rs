use std::process::ExitCode;

use vpt::cli::Cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each thread holds one chunk's syntax tree, so more threads than this cost memory and gain little.
const MAX_THREADS: usize = 8;

/// EX_SOFTWARE of sysexits.h.
const INTERNAL_FAULT: i32 = 70;

fn main() -> ExitCode {
    // Nothing needs to unwind: the next run finishes or discards what a journal has begun.
    std::panic::set_hook(Box::new(|panic| {
        vpt::diagnostic::internal_fault(panic).print();
        std::process::exit(INTERNAL_FAULT);
    }));
    match run(&Cli::read()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            vpt::diagnostic::print_error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Everything runs inside the pool, whose stacks are deep enough for any input that the parser accepts.
fn run(cli: &Cli) -> anyhow::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // With 0, rayon reads the variable itself.
    let threads = if std::env::var_os("RAYON_NUM_THREADS").is_some() { 0 } else { cores.min(MAX_THREADS) };
    let run_with = |threads| {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(vpt::STACK_BYTES);
        builder.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(|| cli.run()))
    };
    // A cap on memory may leave room for only one stack.
    run_with(threads).or_else(|_| run_with(1)).map_err(|cause| vpt::diagnostic::no_threads(&cause))?
}
