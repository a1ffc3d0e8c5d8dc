use crate::support::run;

#[test]
fn help_completions_and_the_manual_know_every_command() {
    let help = run("--help").out;
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|it| !it.is_empty());
    let commands = Vec::from_iter(
        listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|&it| !["", "help"].contains(&it)),
    );
    assert!(commands.len() == 17 && commands.contains(&"slurm-script"), "{commands:?}");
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
                && commands.iter().all(|command| ran
                    .out
                    .to_lowercase()
                    .replace("\\-", "-")
                    .contains(command)),
            "{request}"
        );
    }
    assert!(run("--help").out.lines().take(4).any(|line| line.starts_with("  nqueens 16")));
    run("--version").gives(0, concat!("nqueens ", env!("CARGO_PKG_VERSION"), "\n"));
}
