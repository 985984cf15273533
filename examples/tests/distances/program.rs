//! The program's inputs, outputs and messages.

use std::f32::consts::TAU;
use std::fs;

use audioadapter_buffers::direct::InterleavedSlice;
use capt_examples::wav::{MAX_WAV_SAMPLES, Wav};
use perceptual_distance::{DistanceTable, Phoneme};
use tempfile::TempDir;
use waveadapter::SampleFormat;

use crate::{Matrix, run};

const SEGMENTS: &str = "file,speaker,start_s,end_s,phone
a.wav,ann,0,0.1,S
a.wav,ann,0.1,0.2,SH
a.wav,ann,0.2,0.3,F
a.wav,ann,0.3,0.4,IY
a.wav,ann,0.4,0.5,AA
";

/// The spectral peak of each sound in [`SEGMENTS`], in hertz.
const PEAKS: [f32; 5] = [6000.0, 5500.0, 1500.0, 2300.0, 900.0];

/// Half a second of harmonics below the band's top, with a peak that moves every tenth.
fn speech(rate: usize) -> Vec<f32> {
    let harmonics = (1..=60)
        .map(|number| 125.0 * number as f32)
        .filter(|&hz| hz < 0.47 * rate as f32);
    let sample = |index: usize| {
        let (peak, time) = (PEAKS[index * 10 / rate], index as f32 / rate as f32);
        let gain = |hz: f32| 0.05 / (1.0 + ((hz - peak) / 300.0).powi(2)) + 0.002;
        harmonics
            .clone()
            .map(|hz| gain(hz) * (TAU * hz * time + hz.sqrt()).sin())
            .sum()
    };
    (0..rate / 2).map(sample).collect()
}

/// A folder that starts with [`SEGMENTS`] and its audio.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("s.csv", SEGMENTS);
        folder.wav("a.wav", &speech(16_000), 16_000, SampleFormat::I16, &[1.0]);
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// Writes a channel for each of the `gains`.
    fn wav(&self, name: &str, samples: &[f32], rate: usize, format: SampleFormat, gains: &[f32]) {
        let all = Vec::from_iter(
            samples
                .iter()
                .flat_map(|x| gains.iter().map(move |gain| gain * x)),
        );
        let buffer = InterleavedSlice::new(&all, gains.len(), samples.len()).unwrap();
        waveadapter::write_wav_file(self.path(name), &buffer, rate, format).unwrap();
    }

    fn measure(&self) -> Matrix {
        Matrix::of(&[&self.path("s.csv"), "--articulatory-weight", "0"])
    }

    #[track_caller]
    fn assert_refused(&self, options: &[&str], parts: &[&str]) {
        let error = run(&[&[self.path("s.csv").as_str()], options].concat()).unwrap_err();
        let message = format!("{error:#}");
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn without_arguments_it_shows_the_built_in_table() {
    let text = run(&[]).unwrap();
    for part in ["built-in", "Vowels", "Consonants", "Nearest neighbours"] {
        assert!(text.contains(part), "{part}");
    }
    let found = Matrix::of(&[]);
    assert_eq!((found.phones.len(), &*found.phones[0]), (39, "AA"));
    assert_eq!(found.rows, DistanceTable::american_english().matrix());
    let th = found.phones.iter().position(|phone| phone == "TH").unwrap();
    assert_eq!(found.json["neighbours"][th][0]["phone"], "F");
    assert!(
        run(&["--method", "paper"])
            .unwrap_err()
            .to_string()
            .contains("needs a SEGMENTS.csv")
    );
}

#[test]
fn each_method_measures_the_segments() {
    let folder = Folder::new();
    let paper = Matrix::of(&[&folder.path("s.csv"), "--method", "paper"]);
    let default = folder.measure();
    for found in [&paper, &default] {
        assert_eq!(found.phones, ["AA", "IY", "F", "S", "SH"]);
        assert!(found.get("S", "SH") < found.get("S", "F"));
        assert_eq!(found.json["segments"], serde_json::json!([1, 1, 1, 1, 1]));
    }
    assert!(paper.get("S", "AA").is_none() && paper.json["deletion"][0].is_null());
    assert!(default.get("S", "AA").is_some() && default.json["deletion"][0].is_number());
}

#[test]
fn every_kind_of_wav_file_gives_the_same_distances() {
    use SampleFormat::*;
    let folder = Folder::new();
    let expected = folder.measure();
    let channels: [&[f32]; 4] = [&[1.0], &[1.0, 0.5], &[0.0, 1.0], &[0.5; 6]];
    for format in [I16, I24_3, I24_4, I32, F32, F64] {
        for gains in channels {
            folder.wav("a.wav", &speech(16_000), 16_000, format, gains);
            assert!(
                folder.measure().largest_change(&expected) < 1e-3,
                "{format:?} {gains:?}"
            );
        }
    }
    for (rate, format) in [(44_100, I24_3), (48_000, F32), (16_000, MULAW)] {
        folder.wav("a.wav", &speech(rate), rate, format, &[1.0, 1.0]);
        assert!(
            folder.measure().largest_change(&expected) < 0.03,
            "{format:?} at {rate} Hz"
        );
    }
}

#[test]
fn a_wav_file_may_have_tags_or_no_stated_length() {
    let folder = Folder::new();
    let expected = folder.measure();
    let plain = fs::read(folder.path("a.wav")).unwrap();
    let (header, audio) = (&plain[12..36], &plain[44..]);
    let unknown = [0xFF; 4];
    let parts: [&[u8]; 8] = [
        b"RIFF",
        &unknown,
        b"WAVE",
        header,
        b"note\x03\0\0\0odd\0",
        b"data",
        &unknown,
        audio,
    ];
    folder.write("a.wav", parts.concat());
    assert_eq!(folder.measure().rows, expected.rows);
}

#[test]
fn telephone_speech_brings_every_file_down_to_its_band() {
    let folder = Folder::new();
    folder.wav("b.wav", &speech(8000), 8000, SampleFormat::I16, &[1.0]);
    folder.write("s.csv", format!("{SEGMENTS}b.wav,ann,0.2,0.3,F\n"));
    assert_eq!(
        folder.measure().json["segments"],
        serde_json::json!([1, 1, 2, 1, 1])
    );
}

#[test]
fn a_table_as_people_save_it_gives_the_same_distances() {
    let folder = Folder::new();
    let expected = folder.measure();
    folder.write(
        "s.csv",
        "\u{feff}My segments\r\nPhone;Start_s;End_s;File;note\r\nAA1;0,4;0,5;a.wav;\r\n\r\niy;0,3;0,4;./a.wav;x\r\n\
         sil;0;0,1;a.wav;\r\nR*;0;0,1;a.wav;\r\n;0;0,1;a.wav;\r\nF;0,2;0,3;a.wav;\r\nSH;0,1;0,2;a.wav;\r\nS;0;0,1;a.wav;\r\n",
    );
    assert_eq!(folder.measure().rows, expected.rows);

    let ipa = [
        ("SH", "ʃ"),
        ("S", "s"),
        ("F", "f"),
        ("IY", "i"),
        ("AA", "ɑ"),
    ];
    let table = folder.write(
        "ipa.csv",
        ipa.iter().fold(SEGMENTS.to_owned(), |text, (from, to)| {
            text.replace(from, to)
        }),
    );
    let found = Matrix::of(&[&table, "--notation", "ipa", "--articulatory-weight", "0"]);
    assert_eq!((found.phones, found.rows), (expected.phones, expected.rows));
}

#[test]
fn a_faulty_row_is_named_by_file_line_and_cause() {
    let folder = Folder::new();
    for (row, cause) in [
        ("a.wav,ann,0.4,0.52,T", "runs past the end"),
        ("a.wav,ann,0.3,0.2,T", "end after it starts"),
        ("a.wav,ann,soon,0.2,T", "`soon` is not a number"),
        ("a.wav,ann,0.1,0.2,QQ", "QQ"),
        ("a.wav,Ann.,0.1,0.2,T", "looks like \"ann\" on line 2"),
        ("absent.wav,ann,0.1,0.2,T", "absent.wav"),
        ("s.csv,ann,0.1,0.2,T", "not an intact WAV file"),
        (".,ann,0.1,0.2,T", "cannot use"),
    ] {
        folder.write("s.csv", format!("{SEGMENTS}{row}\n"));
        folder.assert_refused(&[], &["s.csv", "line 7", cause]);
    }
    folder.write("s.csv", "file,start_s,end_s,phone\na.wav,0,0.1,S\n");
    folder.assert_refused(&[], &["s.csv", "there are 1"]);
}

#[test]
fn faulty_audio_is_named() {
    let folder = Folder::new();
    let whole = fs::read(folder.path("a.wav")).unwrap();
    folder.write("a.wav", &whole[..whole.len() - 1001]);
    folder.assert_refused(&[], &["line 6", "a.wav", "runs past the end"]);

    let mut samples = speech(16_000);
    folder.wav("a.wav", &samples, 16_000, SampleFormat::I16, &[1.0, -1.0]);
    folder.assert_refused(&[], &["a.wav", "opposite phase"]);
    folder.wav("a.wav", &samples, 1000, SampleFormat::I16, &[1.0]);
    folder.assert_refused(&[], &["a.wav", "1000 Hz"]);
    for value in [f32::NAN, f32::INFINITY] {
        samples[123] = value;
        folder.wav("a.wav", &samples, 16_000, SampleFormat::F32, &[1.0, 1.0]);
        folder.assert_refused(&[], &["a.wav", &format!("sample 123 is {value}")]);
    }
}

#[test]
fn a_wav_file_past_the_limit_is_refused_from_its_header() {
    let folder = Folder::new();
    let header = fs::read(folder.path("a.wav")).unwrap();
    let path = folder.write("a.wav", [&header[..40], &[0xFF; 4]].concat());
    let file = fs::File::options().write(true).open(path).unwrap();
    file.set_len(44 + 2 * (MAX_WAV_SAMPLES + 1)).unwrap();
    folder.assert_refused(&[], &["a.wav", "the limit is"]);
}

#[test]
fn a_damaged_header_gives_an_error_or_the_samples_that_are_there() {
    let folder = Folder::new();
    let whole = fs::read(folder.path("a.wav")).unwrap();
    for (index, value) in (0..44).flat_map(|index| [0, 1, 0x7F, 0xFF].map(|value| (index, value))) {
        let mut damaged = whole.clone();
        damaged[index] = value;
        if let Ok(samples) = Wav::open(folder.write("a.wav", damaged).as_ref()).and_then(Wav::mono)
        {
            assert!(samples.len() <= whole.len());
        }
    }
}

#[test]
fn the_report_and_the_stored_tables_are_written() {
    let folder = Folder::new();
    let table = folder.write("a&b.csv", SEGMENTS);
    let [page, json, csv] = ["r.html", "t.json", "t.csv"].map(|name| folder.path(name));
    for method in ["paper", "default"] {
        let shown = Matrix::of(&[
            &table, "--method", method, "--report", &page, "--out", &json, "--csv", &csv,
        ]);
        let [page, json, csv] = [&page, &json, &csv].map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(
            page.matches("<svg").count(),
            3,
            "a heat map and two dendrograms"
        );
        assert!(
            page.contains("a&amp;b.csv") && !page.contains("<script") && !page.contains("src=")
        );
        let stored: DistanceTable = serde_json::from_str(&json).unwrap();
        assert_eq!(stored.get(Phoneme::S, Phoneme::F), shown.get("S", "F"));
        assert!(csv.starts_with("phone,deletion,insertion,AA,IY,F,S,SH\nAA,"));
    }
}

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let folder = Folder::new();
    folder.assert_refused(&["--csv", &folder.path("s.csv")], &["also an input"]);
    folder.assert_refused(&["--report", &folder.path("a.wav")], &["also an input"]);
    let twice = folder.path("t");
    folder.assert_refused(&["--out", &twice, "--csv", &twice], &["two outputs"]);
    assert_eq!(fs::read_to_string(folder.path("s.csv")).unwrap(), SEGMENTS);
}
