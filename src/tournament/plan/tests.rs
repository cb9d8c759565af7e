use super::file::Reader;
use super::*;

fn listed(file: &str) -> Result<Vec<String>, String> {
    let line = |((round, board), pairing): (&(u32, usize), &Pairing)| {
        let [white, black, result] =
            [&pairing.white, &pairing.black, &pairing.result].map(|text| text.as_deref().unwrap_or("?"));
        format!("{round}.{board} {white} | {black} {result}")
    };
    pairings::parse(file, 7).map(|pairings| pairings.iter().map(line).collect()).map_err(|fault| format!("{fault:#}"))
}

fn plan(file: &str) -> Result<Plan, String> {
    Reader { path: "event.toml".as_ref(), text: file }
        .plan(Sources::OfMachine(None))
        .map_err(|fault| format!("{fault:#}"))
}

#[test]
fn a_spreadsheet_and_a_pairing_program_give_the_same_pairings() {
    let wanted = Ok(vec!["7.1 Müller, Anna | O'Neill \"Seán\" \\ ?".into(), "7.2 Bo | Cy 1-0".into()]);
    for file in [
        "Board,White,Black,Result\n1,\"Müller, Anna\",\"O'Neill \"\"Seán\"\" \\\",\n2,Bo,Cy,1-0\n",
        "sep=;\r\nClub open;;\r\n\r\n Bo. ;WHITE PLAYER;Res.;black;\r\n1.0; Müller, Anna ;-;\"O'Neill \"\"Seán\"\" \\\"\r\n;;;\r\n2;Bo;+ - -;Cy;\r\n3;Di;1;bye",
        "white\tblack\tresult\rMüller, Anna\tO'Neill \"Seán\" \\\rBo\tCy\t1F-0F",
        "[Round \"7.1\"]\r\n[White \"Müller, Anna\"]\r\n[Black \"O'Neill \\\"Seán\\\" \\\\\"]\r\n[Result \"*\"]\r\n\r\n*\r\n\r\n[Round \"7\"][Board \"2\"]\n[White \"Bo\"] [Black \"Cy\"]\n[Result \"1-0\"]",
    ] {
        assert_eq!(listed(file), wanted, "{file}");
    }
}

#[test]
fn a_rating_and_a_name_survive_a_spreadsheets_formats() {
    let read =
        |rating| pairings::parse(&format!("White;Black;WhiteElo\nAnn\0;Bo;{rating}"), 1).unwrap()[&(1, 1)].clone();
    for rating in ["1850", "1850.0", "1850,00", "1,850", "1.850", "1\u{a0}850", "1,850.00"] {
        assert_eq!(read(rating), Pairing { white_elo: Some(1850), ..Pairing::of("Ann", "Bo").unwrap() }, "{rating}");
    }
    assert_eq!(["0", "unrated", ""].map(|rating| read(rating).white_elo), [None; 3]);
}

#[test]
fn a_fault_in_pairings_names_its_line() {
    let fault = |file| listed(file).unwrap_err();
    assert!(fault("White,Black\n\nMüller, Anna,Bo").starts_with("line 3: it has more columns"));
    assert_eq!(fault("Board,White,Black\n1,A,B\n1,C,D"), "line 3: round 7 has board 1 twice: number its boards from 1");
    assert_eq!(fault("[White \"A\"]\n[Black B]"), "line 2: write a tag as [White \"Name\"]");
    assert!(fault("Ann,Bo").contains("add one such as Round,Board,White,Black"));
}

#[test]
fn a_fault_in_the_event_file_names_its_line_and_no_password() {
    let fault = |rest: &str| plan(&format!("[[board]]\r\nsource = 'demo'\r\n{rest}")).err().unwrap();
    assert!(
        fault("whte = 'A'").starts_with("event.toml, line 3: unknown field `whte`, expected one of `source`, `white`")
    );
    assert!(fault("white = “A”").ends_with("use straight quotes"));
    assert!(fault("[[board]]\nsource = \"C:\\Users\\a.mp4\"").ends_with("in single quotes"));
    assert_eq!(
        fault("[[board]]\nsource = 'no.mp4'"),
        "event.toml, line 4: there is no file or folder no.mp4: check the path"
    );
    assert!(fault("machine = 'b'").starts_with("event.toml, line 3: a board on another machine needs a broker"));
    assert!(fault("[lichess]\nurl = 'http://lichess.org'").contains("line 4: the address must begin with https://"));
    assert!(fault("[[rounds]]\nnumber = 2\n[[rounds]]\nnumber = 2").contains("line 6: round 2 is listed twice"));
    assert!(!fault("corners = 'rtsp://anna:hunter2@cam'").contains("hunter2"));
}

#[test]
fn the_example_is_sound_with_or_without_its_comments() {
    assert!(plan(EXAMPLE).unwrap().rounds[&1].pairings.is_empty());
    let is_setting =
        |line: &&str| line.starts_with('[') || line.split(' ').nth(1) == Some("=") && !line.starts_with("pairings");
    let whole = EXAMPLE.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    let whole = plan(&Vec::from_iter(whole).join("\n")).unwrap();
    assert_eq!(whole.rounds[&1].pairings[&1], Pairing::of("Müller, Anna", "O'Neill, Seán").unwrap());
    assert_eq!(whole.rounds[&2].lichess.as_deref(), Some("abcd1234"));
    assert_eq!(whole.setup.boards[1].machine.as_deref(), Some("annex"));
}

#[test]
fn no_file_breaks_it() {
    let files = [
        "Title\nRound;Board;White;Black;Result\n1.2;;\"Mü;ller\";Bo;+ -\n2;1;A;B",
        "[Round \"1.1\"][White \"A \\\"B\"]\n[Black \"é\"]\n\n*\n[White \"C\"]",
    ];
    crate::fuzz::mutants(&files, |file| listed(file).is_ok());
    let file = "round = 2\n[[board]]\nsource = 0\ncorners = [[0, 0], [90, 0], [90, 90], [0, 90]]\n[[rounds]]\nnumber = 3\n\
        games = [['é', 'B']]\nlichess = 'x/abcd1234'\n[mqtt]\nbroker = 'mqtt://b:1'";
    crate::fuzz::mutants(&[file], |file| plan(file).is_ok());
}
