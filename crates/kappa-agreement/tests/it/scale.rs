use kappa_agreement::{Error, Label, Scale, Weights};

use crate::scale;

#[test]
fn text_forms_print_as_they_parse() {
    for text in [
        "1-5",
        "-3..3",
        "low,mid,high",
        "0,0.5,1",
        "nominal:b,a",
        "nominal:1-5",
        "continuous",
        "continuous:0-100",
        "continuous:-1..1",
    ] {
        assert_eq!(scale(text).to_string(), text);
    }
}

#[test]
fn other_spellings_give_the_same_scale() {
    for text in [" 1 - 3 ", "1–3", "1..3", "1..=3", "1, 2, 3", "3,1,2"] {
        assert_eq!(scale(text), Scale::integers(1, 3).unwrap());
    }
    assert_eq!(scale("-3--1").values(), [-3.0, -2.0, -1.0]);
}

#[test]
fn bad_scales_name_the_cause() {
    for (text, cause) in [
        ("5-1", "must rise"),
        ("good", "write a range"),
        ("a,,b", "no name"),
        ("a,b,a", "`a` occurs twice"),
        ("1,1.0", "occurs twice"),
        ("continuous:nan-1", "must rise"),
        ("0-2000000000", "limit of 1024"),
    ] {
        let message = text.parse::<Scale>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn labels_are_read_as_people_write_them() {
    assert_eq!(scale("1-4").category(" 3.0 ").unwrap().index(), 2);
    assert_eq!(scale("low,high").category("HIGH").unwrap().index(), 1);
    assert_eq!(scale("continuous:0-1").label("0.25"), Ok(Label::Real(0.25)));
    for (text, label) in [
        ("1-4", "2.5"),
        ("low,high", "1"),
        ("ab,AB", "Ab"),
        ("continuous", "NaN"),
        ("continuous:0-1", "2"),
    ] {
        assert!(
            matches!(scale(text).label(label), Err(Error::OffScale { .. })),
            "{label}"
        );
    }
}

#[test]
fn the_nearest_grade_rounds_halves_up_and_clamps() {
    let nearest = |score| scale("1-4").nearest(score).map(|grade| grade.index());
    assert_eq!(
        [-7.0, 2.49, 2.5, 9.0, f64::NAN].map(nearest),
        [Some(0), Some(1), Some(2), Some(3), None]
    );
}

#[test]
fn weights_follow_uneven_numbers() {
    let matrix = Weights::Linear.matrix(&scale("0,1,4")).unwrap();
    assert_eq!(matrix.disagreements()[..3], [0.0, 0.25, 1.0]);
}
