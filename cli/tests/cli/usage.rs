//! Every command and option, on which scripts rely. The listing may only grow.

use crate::Desk;

#[test]
fn every_command_and_option_is_listed() {
    let desk = Desk::new();
    let top = desk.run(0, "--help");
    let rows = top.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = rows.map_while(|row| row.split_whitespace().next()).filter(|it| *it != "help");
    let pages: Vec<_> = commands.map(|command| desk.run(0, &format!("{command} --help"))).collect();
    let listing = format!("{top}\n{}", pages.join("\n")).replace("tickwright.exe", "tickwright");
    insta::assert_snapshot!("help", listing);
}
