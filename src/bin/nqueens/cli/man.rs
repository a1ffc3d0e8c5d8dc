//! `nqueens man`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use super::parse::{Cli, EXAMPLES, EXIT_STATUSES};
use crate::exit::Exit;

/// One page for everything, so that there is just one file to install.
pub fn run() -> anyhow::Result<Exit> {
    let (command, mut page) =
        (Cli::command().about("count the solutions of the N-Queens problem"), Vec::new());
    let main = Man::new(command.clone());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    writeln!(page, ".SH SYNOPSIS\n\\fBnqueens\\fR [\\fICOMMAND\\fR] [\\fIOPTIONS\\fR]")?;
    for (heading, text) in [("EXAMPLES", EXAMPLES), ("EXIT STATUS", EXIT_STATUSES)] {
        writeln!(page, ".SH {heading}\n.nf\n{}\n.fi", text.replace('-', "\\-"))?;
    }
    main.render_options_section(&mut page)?;
    for command in command.get_subcommands() {
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        let options =
            String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", "").replace(".SH ", ".SS ");
        write!(page, ".SH NQUEENS {}\n{about}.\n{options}", command.get_name().to_uppercase())?;
    }
    io::stdout().write_all(&page)?;
    Ok(Exit::Done)
}
