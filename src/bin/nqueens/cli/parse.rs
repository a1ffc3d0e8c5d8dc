//! The command line.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands;
use crate::terminal;

pub const EXAMPLES: &str = "  \
  nqueens 16                     count the solutions on a 16 × 16 board
  nqueens 1..12                  one line for each n
  nqueens 24 --dry-run           project the time and memory
  nqueens 26 --gpu               count on a GPU; --list-devices shows them
  nqueens 8 --queen b4           count with a fixed queen
  nqueens list 8 --unique        list the solutions, up to symmetry
  nqueens show 2 4 1 3           draw one
  nqueens estimate 100           estimate what cannot be counted
  nqueens bench                  score this CPU, and see how it scales";

pub const EXIT_STATUSES: &str = "  \
  0              done
  1              the answer is no: invalid, no solution, or counts that disagree
  2              bad arguments, or a file or a device that cannot be used
  3              unfinished: the time limit came, or a merge lacks units or recounts
  128 + SIGNAL   stopped by SIGHUP, INT, TERM, USR1, USR2 or XCPU, after saving";

#[derive(Parser)]
#[command(name = "nqueens", version, arg_required_else_help = true)]
#[command(about = format!("Counts the solutions of the N-Queens problem.\n\nExamples:\n{EXAMPLES}"))]
#[command(after_help = format!("Exit status:\n{EXIT_STATUSES}\n\nFor the options of a count, see 'nqueens count --help'."))]
#[command(override_usage = "nqueens [count] <N> [OPTIONS]\n       nqueens <COMMAND> [OPTIONS]")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Show no progress, timing or notes; warnings and errors still show
    #[arg(short, long, global = true, display_order = 900)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Count the solutions (the default command)
    Count(commands::count::Args),
    /// List the solutions in lexicographic order
    List(commands::list::Args),
    /// Find one solution, even on a huge board
    Find(commands::find::Args),
    /// Say whether placements are solutions
    Check(commands::check::Args),
    /// Draw a placement or a board
    Show(commands::show::Args),
    /// Estimate the count of a board that is too large to count
    Estimate(commands::estimate::Args),
    /// Show how far the counts in checkpoints have come
    Status(commands::status::Args),
    /// Add up the checkpoints of a count's shards
    Merge(commands::merge::Args),
    /// Recount a sample of saved units, plainly or fast
    Audit(commands::audit::Args),
    /// Write the page to publish with a count
    Report(commands::report::Args),
    /// Say in full what a count's units are, for a verifier
    Unit(commands::unit::Args),
    /// Write the script that takes a count to its end on a Slurm cluster
    SlurmScript,
    /// Score this CPU, and measure how it scales with threads
    Bench(commands::bench::Args),
    /// Put saved results of bench side by side
    Compare(commands::compare::Args),
    /// Keep every CPU on verified work, to find faults and throttling
    Stress(commands::stress::Args),
    /// Write a completion script for a shell
    Completions(CompletionsArgs),
    /// Write the manual page, as roff
    Man,
}

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to write a completion script for
    pub shell: clap_complete::Shell,
}

/// `None` if the arguments are bad, which it has then told the user.
pub fn parse() -> Option<Cli> {
    let mut error = match Cli::try_parse_from(with_default_command(std::env::args_os().collect())) {
        Ok(cli) => return Some(cli),
        Err(help)
            if !help.use_stderr()
                || help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            help.exit()
        }
        Err(error) => error,
    };
    error.remove(ContextKind::Usage);
    // Clap's own tip here is to put the word after `--`, which no command needs.
    error.remove(ContextKind::Suggested);
    if let Some(tip) = tip(&error) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    terminal::tell(error.to_string().replace("\n\n", "\n").trim_end());
    None
}

/// Puts `count` first unless a word is there, which clap then takes for a command.
fn with_default_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let first = words
        .iter()
        .skip(1)
        .map(|word| word.to_string_lossy())
        .find(|word| !["-q", "--quiet"].contains(&&**word));
    let is_command = |word: &str| {
        word.starts_with(char::is_alphabetic) || ["-h", "--help", "-V", "--version"].contains(&word)
    };
    if first.is_some_and(|word| !is_command(&word)) {
        words.insert(1, "count".into());
    }
    words
}

fn tip(error: &clap::Error) -> Option<String> {
    match error.kind() {
        ErrorKind::InvalidSubcommand => {
            meant(&error.get(ContextKind::InvalidSubcommand)?.to_string())
                .or(Some(format!("give a command, or a number from 0 to {}", nqueens::MAX_SIZE)))
        }
        ErrorKind::UnknownArgument => meant(&error.get(ContextKind::InvalidArg)?.to_string()),
        _ => None,
    }
}

/// What to type for a word, or an option, that people use for one of the commands.
fn meant(word: &str) -> Option<String> {
    let word = word.trim_start_matches('-').to_lowercase();
    let command = match &*word {
        "solve" | "solution" | "one" | "first" => "find",
        "all" | "solutions" | "enumerate" | "print" => "list",
        "draw" | "display" | "view" => "show",
        "verify" | "validate" | "valid" => "check",
        "benchmark" => "bench",
        "resume" | "continue" => {
            return Some("to resume a count, run the same command again".to_owned());
        }
        "n" | "size" => return Some("give the size by itself, as in 'nqueens 8'".to_owned()),
        word => word,
    };
    let about = Cli::command().find_subcommand(command)?.get_about()?.to_string().to_lowercase();
    Some(format!("to {about}, use 'nqueens {command}'"))
}
