use crate::support::run;

#[test]
fn help_completions_and_the_manual_know_every_command() {
    let commands = [
        "count", "list", "find", "check", "show", "estimate", "status", "merge", "audit", "bench",
        "compare", "stress",
    ];
    for request in [
        "--help",
        "man",
        "completions bash",
        "completions zsh",
        "completions fish",
        "completions powershell",
    ] {
        let ran = run(request);
        assert!(
            ran.status == 0
                && commands.iter().all(|command| ran.out.to_lowercase().contains(command)),
            "{request}"
        );
    }
    assert!(run("--help").out.lines().take(4).any(|line| line.starts_with("  nqueens 16")));
    run("--version").gives(0, concat!("nqueens ", env!("CARGO_PKG_VERSION"), "\n"));
}
