use super::*;

fn scale() -> Scale {
    Scale::integers(1, 4).unwrap()
}

fn long(text: &str) -> Result<Ratings> {
    read_ratings(
        &Table::from_text("r.csv", text),
        &scale(),
        &RatingColumns::default(),
    )
}

fn wide(text: &str) -> Result<Ratings> {
    let options = RaterOptions {
        raters: vec!["all".into()],
        ..RaterOptions::default()
    };
    options.read(
        &Table::from_text("r.csv", text),
        &scale(),
        &RatingColumns::default(),
        None,
    )
}

#[test]
fn long_and_wide_tables_give_the_same_ratings() {
    let expected = Ratings::from_rows(
        &scale(),
        [("a", "x", "3"), ("a", "y", "1"), ("b", "y", "4")],
    )
    .unwrap();
    assert_eq!(
        long("item;worker;label\na;x;3,0\na;y;1.0\nb;x;\nb;y;4\nc;x;NA\n").unwrap(),
        expected
    );
    assert_eq!(wide("Study 1\nword,x,y\na,3,1\nb,,4\n").unwrap(), expected);
    assert_eq!(
        wide("item,x\na,1\nb,1\ntotal,4\nc,1\nd,1\ne,2\n")
            .unwrap()
            .len(),
        6
    );
    assert_eq!(wide("y,Item,x,\n1,a,3,\n4,b,NA,\n").unwrap(), expected);
}

#[test]
fn bad_tables_are_refused_with_the_cause() {
    for (result, message) in [
        (
            long("item,worker,label\na,x,1\na,y,5\n"),
            "r.csv, line 3: column `label`: `5` is not on the scale",
        ),
        (long("item,worker,label\na,x,\n"), "holds no ratings"),
        (
            wide("item,x,x\na,1,2\n"),
            "two raters' columns are named `x`",
        ),
        (
            wide("item,x,y\na,1,2\nb,2,2\nTotal,3,4\n"),
            "line 4: `Total` looks like a summary",
        ),
        (wide("x,y,z\n1,1,2\n1,2,2\n"), "looks like a rater's"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_note_names_the_raters_columns() {
    assert_eq!(
        wide::taken(&["Anna", "Ben"]),
        "the columns taken as raters are `Anna`, `Ben`"
    );
    assert!(wide::taken(&["x"; 53]).ends_with("`x` and 3 more"));
}
