use super::*;

/// Each row as (line, item, mark).
fn read(text: &str) -> Result<Vec<(usize, String, f64)>> {
    let table = Table::from_text("t.csv", text);
    let mut rows = table.rows(&["item", "mark"])?;
    let (item, mark) = (rows.column("item")?, rows.column("mark")?);
    let mut all = Vec::new();
    while let Some(row) = rows.next_row()? {
        all.push((row.line(), row.id(item)?.into_owned(), row.number(mark)?));
    }
    Ok(all)
}

#[test]
fn saved_forms_equal_the_clean_file() {
    for text in [
        "item,mark\n007,3\nzoë,0.5\n",
        "\u{feff}item,mark\r\n007,3.0\r\nzoë,0.5",
        "item,mark\r007,3\rzoe\u{308},5e-1\r",
        "sep=;\nitem;mark\n007;3,0\nzoë;0,5\n;\n;\n",
        "Marks, spring; 2nd\n\n MARK \tnote\tItem\n3\t\t007\n  \n0,5\ta, b\tzoë\n",
        "\"item\", \"mark\",\n\"007\", \"3\",\n\"zoë\",\"0,5\",\n",
        "item,mark,note\n007,3,\"said \"\"x\"\",\nthen y\"\nitem,mark,note\nzoë,.5\n",
    ] {
        let cells: Vec<_> = read(text)
            .unwrap()
            .into_iter()
            .map(|r| (r.1, r.2))
            .collect();
        assert_eq!(
            cells,
            [("007".into(), 3.0), ("zoë".into(), 0.5)],
            "{text:?}"
        );
    }
}

#[test]
fn lines_count_every_kind_of_ending() {
    for end in ["\n", "\r\n", "\r"] {
        let text = [
            "",
            "Title",
            "item,mark",
            "a,1",
            "",
            ",",
            "\"b",
            "b\",2",
            "c,3",
        ]
        .join(end);
        let lines: Vec<_> = read(&text).unwrap().iter().map(|row| row.0).collect();
        assert_eq!(lines, [4, 7, 9], "{end:?}");
    }
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    for (text, message) in [
        (" \n", "t.csv is empty"),
        (
            "item;score\na;1\n",
            "t.csv, line 1: no column is named `mark`; the header has `item`, `score`",
        ),
        ("item,mark,Mark\n", "line 1: two columns are named `mark`"),
        ("item,mark\na,0,5\n", "line 2: the row has 3 cells"),
        ("item,mark\na\n", "line 2: the row has only 1"),
        (
            "item,mark\n,1\n",
            "line 2: column `item`: the cell is empty",
        ),
        ("item,mark\na,NaN\n", "`NaN` is not a number"),
        ("item,mark\na,\"1,234\"\n", "decimals or thousands"),
        (
            "mark,item\n1,\"a\n2,b\n",
            "line 2: a cell opens with a quote",
        ),
        (
            "mark,item\n1,\"a\n2,\"b\n",
            "line 2: a cell opens with a quote",
        ),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn without_names_the_header_is_the_first_full_row() {
    let table = Table::from_text("t.csv", "Exported;today\n;ann;bob\nx;1;2\n");
    let names: Vec<_> = table
        .rows(&[])
        .unwrap()
        .all_columns()
        .into_iter()
        .map(|c| c.1)
        .collect();
    assert_eq!(names, ["", "ann", "bob"]);
}

fn saved(bytes: &[u8]) -> Result<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_text(file.path())
}

#[test]
fn text_is_read_as_excel_and_praat_save_it() {
    let text = "item,speaker\ncafé,Zoë Müller\n";
    let utf16 = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        b"item,speaker\ncaf\xe9,Zo\xeb M\xfcller\n".to_vec(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        assert_eq!(saved(&bytes).unwrap(), text);
    }
}

#[test]
fn a_file_that_is_no_text_is_named_for_what_it_is() {
    let entry = |name: &str| [b"PK\x03\x04", &[0; 26][..], name.as_bytes(), &[0; 40]].concat();
    for (bytes, message) in [
        (entry("xl/workbook.xml"), "is a workbook (xlsx)"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03".to_vec(), "is a gz file"),
        (b"i\0t\0e\0m\0".to_vec(), "UTF-16 without a byte-order mark"),
        (
            b"\xef\xbb\xbfitem\nzo\xeb\n".to_vec(),
            "line 2: this is not UTF-8",
        ),
    ] {
        let error = saved(&bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
