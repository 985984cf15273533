//! One word of the corpus: its three transcriptions, and the experts' grades.

use anyhow::{Context, Result, bail, ensure};
use phono_rules::{Notation, Pronunciation, Segment, Stress};

use super::release::{Details, Phones, Scores};

/// The expert, from 0, whose markup is the [marked](Transcription::Marked) transcription.
const TRANSCRIBER: usize = 1;

/// A way to turn the experts' marks into what was heard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transcription {
    /// A phone whose mean score is under 0.5 is `<unk>`, and one under 1.5 is `X*`.
    Agreed,
    /// The same, with what a wrong phone became where the corpus names it, and with the sounds that
    /// most experts heard added.
    Named,
    /// The second expert's markup. Only the other four rate, so nobody's marks predict their own grade.
    Marked,
}

impl Transcription {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Agreed, Self::Named, Self::Marked];

    /// The name of its folder.
    pub const fn name(self) -> &'static str {
        ["agreed", "named", "marked"][self as usize]
    }
}

/// A word that the experts rated.
#[derive(Debug)]
pub struct RatedWord {
    /// The utterance, a full stop, and the word's index in it.
    pub item: String,
    /// Who spoke.
    pub speaker: String,
    /// The utterance.
    pub utterance: String,
    /// `train` or `test`.
    pub split: &'static str,
    /// The word, in lower case.
    pub spelling: String,
    /// The phones that the experts scored against.
    pub canonical: Pronunciation,
    /// The experts' mean for each phone, from 1 (right) to 4 (wrong or missing).
    pub phone_grades: Vec<f64>,
    /// Their accuracy for the whole utterance, from 1 (best) to 4.
    pub utterance_grade: Option<f64>,
    heard: [Pronunciation; 3],
    grades: Vec<u8>,
}

impl RatedWord {
    pub(super) fn new(
        (split, speaker, utterance, index): (&'static str, &str, &str, usize),
        scores: &Scores,
        details: &Details,
        utterance_grade: Option<f64>,
        unread_names: &mut usize,
    ) -> Result<Self> {
        let canonical = Notation::Arpabet.parse(&match &scores.phones {
            Phones::List(phones) => phones.join(" "),
            Phones::Text(phones) => phones.clone(),
        })?;
        let (phones, experts) = (canonical.len(), details.phones.len());
        ensure!(phones > 0, "it has no phones");
        ensure!(
            phones == scores.phones_accuracy.len(),
            "it has {phones} phones, and {} scores for them",
            scores.phones_accuracy.len()
        );
        ensure!(
            experts > TRANSCRIBER && experts == details.accuracy.len(),
            "it has {experts} markups and {} scores, and needs both from at least two experts",
            details.accuracy.len()
        );
        let plain = canonical.without_stress();
        let judge = |(&phone, &score): (&Segment, &f64)| match score {
            0.0..0.5 => Ok(Segment::UNRECOGNISABLE),
            0.5..1.5 => Ok(accented(phone)),
            1.5..=2.0 => Ok(phone),
            _ => bail!("the phone score {score} is not from 0 to 2"),
        };
        let agreed: Pronunciation = plain
            .iter()
            .zip(&scores.phones_accuracy)
            .map(judge)
            .collect::<Result<_>>()?;

        let mut read = |name: &str| {
            read_name(name).unwrap_or_else(|| {
                *unread_names += 1;
                Pronunciation::from_iter([Segment::UNRECOGNISABLE])
            })
        };
        let markups = details
            .phones
            .iter()
            .map(|text| Markup::parse(text, &mut read));
        let markups: Vec<Markup> = markups.collect::<Result<_>>()?;
        let mut said: Vec<Pronunciation> = agreed.chunks(1).map(Pronunciation::from).collect();
        for own in &scores.mispronunciations {
            let place = said.get_mut(own.index);
            *place.with_context(|| {
                format!(
                    "a mispronunciation has the index {}, past its phones",
                    own.index
                )
            })? = read(&own.pronounced_phone);
        }
        let from_gap = |gap| {
            Markup::agreed_addition(&markups, phones, gap)
                .into_iter()
                .chain(said.get(gap))
        };
        let named = (0..=phones)
            .flat_map(from_gap)
            .flat_map(|own| own.iter().copied())
            .collect();

        // The corpus writes 0 on most words of one syllable, where it does not mean a weak vowel.
        let marks_stress = canonical.iter().any(|own| own.stress() == Stress::Primary);
        Ok(Self {
            item: format!("{utterance}.{index}"),
            speaker: speaker.to_owned(),
            utterance: utterance.to_owned(),
            split,
            spelling: scores.text.to_lowercase(),
            canonical: if marks_stress { canonical } else { plain },
            phone_grades: scores
                .phones_accuracy
                .iter()
                .map(|own| 4.0 - 1.5 * own)
                .collect(),
            utterance_grade,
            heard: [agreed, named, markups[TRANSCRIBER].heard.clone()],
            grades: details
                .accuracy
                .iter()
                .map(|&own| grade(own))
                .collect::<Result<_>>()?,
        })
    }

    /// What was heard. It has no stress, since the experts do not say where a wrong one fell.
    pub fn heard(&self, kind: Transcription) -> &Pronunciation {
        &self.heard[kind as usize]
    }

    /// Each expert, from 0, who rates that transcription, with the grade from 1 to 4.
    pub fn ratings(&self, kind: Transcription) -> impl Iterator<Item = (usize, u8)> {
        let rates = move |&(expert, _): &(usize, u8)| {
            kind != Transcription::Marked || expert != TRANSCRIBER
        };
        self.grades.iter().copied().enumerate().filter(rates)
    }
}

/// The corpus's rubric: perfect; accented; under 30 % of the phones wrong; more, or another word.
fn grade(accuracy: f64) -> Result<u8> {
    Ok(match accuracy {
        10.0 => 1,
        7.0..10.0 => 2,
        4.0..7.0 => 3,
        0.0..4.0 => 4,
        _ => bail!("the word score {accuracy} is not from 0 to 10"),
    })
}

fn accented(segment: Segment) -> Segment {
    segment.phone().map_or(segment, Segment::distorted)
}

/// What an expert wrote for a sound. Besides ARPAbet, the corpus has `<DEL>` and a few fused pairs.
fn read_name(name: &str) -> Option<Pronunciation> {
    let name = name.to_ascii_uppercase();
    let (bare, star) = name.split_at(name.find('*').unwrap_or(name.len()));
    let phones = match bare.trim_end_matches(['0', '1', '2']) {
        "<DEL>" => "",
        "<UNK>" => "<unk>",
        "AR" => "AA R",
        "IR" => "IH R",
        "DR" => "D R",
        "TR" => "T R",
        "DZ" => "D Z",
        "TS" => "T S",
        other => other,
    };
    let phones = Notation::Arpabet.parse(phones).ok()?;
    Some(if star.is_empty() {
        phones
    } else {
        phones.iter().copied().map(accented).collect()
    })
}

/// One expert's marks.
struct Markup {
    heard: Pronunciation,
    /// What was added before each expected phone, and after the last.
    added: Vec<Pronunciation>,
}

impl Markup {
    fn parse(text: &str, read: &mut impl FnMut(&str) -> Pronunciation) -> Result<Self> {
        let mut markup = Self {
            heard: Pronunciation::new(),
            added: vec![Pronunciation::new()],
        };
        for token in text.split_whitespace() {
            let name = token.trim_matches(['(', ')', '{', '}', '[', ']']);
            let mut marks = token.chars().filter(|&own| "(){}[]".contains(own));
            let sounds: Pronunciation = match (marks.next(), marks.next()) {
                (Some('('), Some(')')) => Pronunciation::from_iter([Segment::UNRECOGNISABLE]),
                (Some('{'), Some('}')) => read(name).iter().copied().map(accented).collect(),
                (Some('['), Some(']')) | (None, _) => read(name),
                _ => bail!("the markup `{text:.60}` has an unmatched bracket"),
            };
            sounds.iter().for_each(|&own| markup.heard.push(own));
            match markup.added.last_mut().filter(|_| token.starts_with('[')) {
                Some(added) => sounds.iter().for_each(|&own| added.push(own)),
                None => markup.added.push(Pronunciation::new()),
            }
        }
        Ok(markup)
    }

    /// The commonest addition in a gap, if most experts heard one there.
    fn agreed_addition(all: &[Self], phones: usize, gap: usize) -> Option<&Pronunciation> {
        let aligned = all.iter().filter(|own| own.added.len() == phones + 1);
        let heard = Vec::from_iter(
            aligned
                .map(|own| &own.added[gap])
                .filter(|own| !own.is_empty()),
        );
        let votes = |own: &&Pronunciation| heard.iter().filter(|&other| other == own).count();
        heard
            .iter()
            .copied()
            .max_by_key(votes)
            .filter(|_| 2 * heard.len() > all.len())
    }
}
