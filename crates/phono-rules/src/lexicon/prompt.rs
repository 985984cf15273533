//! The words of a prompt, as people write it.

mod amounts;
mod capitals;
mod endings;
mod homographs;
mod numbers;
mod phrase;
mod quotes;
mod readings;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use super::Lexicon;
use super::text::{self, is_hyphen};
use crate::Phoneme::{self, Aa, Ae, D, N, T, Uw};
use crate::{MAX_PHONES, MAX_PROMPT_PHONES, Phone, Pronunciation, Segment, Stress};
use endings::Ending;
use phrase::Phrase;
use quotes::Opening;
use readings::Place;
use tokens::Token;

/// The most tokens that make one word, as in *$ 2 000 000*.
const MAX_JOINED: usize = 4;

/// A word that the learner was asked to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PromptWord<'a> {
    /// The word as it is written.
    pub spelling: &'a str,
    /// Its accepted pronunciations; none if they are not known. Set them to pin this one occurrence.
    pub accepted: Cow<'a, [Pronunciation]>,
}

impl PromptWord<'_> {
    /// Its bytes in `prompt`, if [`Lexicon::prompt`] took it from that very string.
    ///
    /// ```
    /// use phono_rules::{Lexicon, Notation};
    ///
    /// let lexicon = Lexicon::parse("first F ER1 S T", Notation::Arpabet)?;
    /// let prompt = "“ﬁrst”";
    /// assert_eq!(lexicon.prompt(prompt)[0].span_in(prompt), Some(3..9));
    /// # Ok::<(), phono_rules::LexiconError>(())
    /// ```
    pub fn span_in(&self, prompt: &str) -> Option<Range<usize>> {
        let start = self
            .spelling
            .as_ptr()
            .addr()
            .checked_sub(prompt.as_ptr().addr())?;
        let span = start..start + self.spelling.len();
        (!span.is_empty() && span.end <= prompt.len()).then_some(span)
    }

    /// Whether it is an English homograph, such as *wind* or *record*, with more than one of its readings
    /// accepted. The wrong one then passes, unless you [pin](Lexicon::pin) the right one.
    pub fn is_ambiguous(&self) -> bool {
        homographs::is_ambiguous(self.spelling, &self.accepted)
    }
}

/// What holds for a whole prompt.
#[derive(Clone, Copy)]
struct Style {
    is_shouted: bool,
    most_readings: usize,
}

/// A word before its readings are put together.
struct Found<'a> {
    spelling: &'a str,
    listed: &'a [Pronunciation],
    phrases: Vec<Phrase<'a>>,
    /// What follows each of the phrases.
    ending: Option<Ending>,
}

impl Found<'_> {
    fn is_known(&self) -> bool {
        !self.listed.is_empty() || !self.phrases.is_empty()
    }
}

impl Lexicon {
    /// Splits a prompt into its words and looks each one up. Each word's spelling is a slice of `text`.
    ///
    /// Punctuation and quotation marks are dropped, and ligatures, soft hyphens and other kinds of
    /// apostrophe make no difference. Beyond the lexicon's entries, these have their usual English readings:
    ///
    /// | kind | examples |
    /// |---|---|
    /// | numbers | *3*, *21st*, *1,200*, *1984*, *1980s*, *2.5*, *-5*, *1/2*, *5–10*, *3:30* |
    /// | money, units and dates | *$2.50*, *$5 million*, *50%*, *20°C*, *5 km*, *3pm*, *May 5* |
    /// | capitals | *World War I*, *Henry VIII*, *IT*, *NHS*, *H2O* |
    /// | abbreviations and signs | *Dr.*, *No. 5*, *&* |
    /// | regular endings | *kettle's*, *-s*, *-ed*, *-ing*, *'ll*, *'d*, *'ve* |
    /// | compounds | *well-read* becomes its parts, and one that is listed may also be said as they are |
    ///
    /// A word is tried without its accents too. A token that cannot be read with confidence, such as
    /// *5/6/2020* or a web address, stays without pronunciations.
    ///
    /// ```
    /// use phono_rules::{Lexicon, Notation};
    ///
    /// let lexicon = Lexicon::parse("it IH1 T\nice AY1 S\ncold K OW1 L D", Notation::Arpabet)?;
    /// let words = lexicon.prompt("“It’s ice-cold, Zoë!”");
    /// let known: Vec<_> = words.iter().map(|word| (word.spelling, word.accepted.len())).collect();
    /// assert_eq!(known, [("It’s", 1), ("ice", 1), ("cold", 1), ("Zoë", 0)]);
    /// # Ok::<(), phono_rules::LexiconError>(())
    /// ```
    pub fn prompt<'a>(&'a self, text: &'a str) -> Vec<PromptWord<'a>> {
        let tokens = self.joined(tokens::tokens(text));
        let openings = quotes::openings(&tokens, self);
        let numbers = tokens
            .iter()
            .filter(|own| own.folded.bytes().any(|own| own.is_ascii_digit()));
        let style = Style {
            is_shouted: tokens.len() > 1 && !text.contains(char::is_lowercase),
            // A reading has several phones, so no more than this many could be kept.
            most_readings: 1 + MAX_PROMPT_PHONES / 8 / numbers.count().max(1),
        };
        let mut found = Vec::with_capacity(tokens.len());
        for (at, opening) in openings.into_iter().enumerate() {
            let whole = self.look_up(&tokens, at, opening, style);
            let parts = if whole.is_known() || is_address(&tokens[at].folded) {
                Vec::new()
            } else {
                tokens[at].parts()
            };
            let part = |at| self.look_up(&parts, at, Opening::Quotation, style);
            let parts = Vec::from_iter((0..parts.len()).map(part));
            if parts.iter().any(Found::is_known) {
                found.extend(parts);
            } else {
                found.push(whole);
            }
        }
        // The words that are put together share half of what an utterance may have.
        let composed = found.iter().filter(|own| !own.phrases.is_empty()).count();
        let budget = (MAX_PROMPT_PHONES / 2 / composed.max(1)).min(MAX_PHONES);
        let pronounce = |Found {
                             spelling,
                             listed,
                             phrases,
                             ending,
                         }| {
            let accepted = match ending {
                _ if phrases.is_empty() => listed.into(),
                None => phrase::pronounce(listed, &phrases, budget).into(),
                Some(ending) => {
                    let stems = phrase::pronounce(listed, &phrases, budget);
                    let inflected = vec![endings::inflect(&stems, "", ending).into()];
                    phrase::pronounce(&[], &[inflected], budget).into()
                }
            };
            PromptWord { spelling, accepted }
        };
        found.into_iter().map(pronounce).collect()
    }

    /// Makes one token of those that cannot be read one by one.
    fn joined<'a>(&self, tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
        let mut joined: Vec<Token<'a>> = Vec::with_capacity(tokens.len());
        let mut rest = tokens.into_iter();
        while let Some(first) = rest.next() {
            let following = &rest.as_slice()[..rest.len().min(MAX_JOINED - 1)];
            let more = self.belonging_to(&first, following);
            joined.push(match more.checked_sub(1).and_then(|last| rest.nth(last)) {
                Some(last) => first.through(&last),
                None => first,
            });
        }
        joined
    }

    /// How many of the `following` tokens are one word with `first`.
    fn belonging_to(&self, first: &Token<'_>, following: &[Token<'_>]) -> usize {
        let Some(second) = following.first() else {
            return 0;
        };
        if first
            .folded
            .contains(|own: char| own.is_ascii_digit() || "$€£¥₹".contains(own))
        {
            let is_sum =
                |last: &Token<'_>| amounts::readings(&first.through(last).folded, false).is_some();
            return following
                .iter()
                .rposition(is_sum)
                .map_or(0, |last| last + 1);
        }
        // A word may be broken over two lines. An entry such as *Costa Rica* counts if it was added to the
        // built-in lexicon, or if the dictionary lacks one of its words.
        let may_join = first.gap(second).contains('\n')
            || match self.built_in {
                Some(_) => !self.added.is_empty(),
                None => [first, second]
                    .iter()
                    .any(|own| self.entry(&own.folded).is_none()),
            };
        usize::from(may_join && self.listed(&first.through(second).folded).is_some())
    }

    /// Reads `tokens[at]`.
    fn look_up<'a>(
        &'a self,
        tokens: &[Token<'a>],
        at: usize,
        opening: Opening,
        Style {
            is_shouted,
            most_readings,
        }: Style,
    ) -> Found<'a> {
        let word = &tokens[at];
        let runs_on = |from: Option<usize>| {
            from.filter(|&from| {
                tokens
                    .get(from + 1)
                    .is_some_and(|next| tokens[from].runs_into(next))
            })
        };
        let before = runs_on(at.checked_sub(1));
        let place = Place {
            word,
            before: [before, runs_on(before.and_then(|own| own.checked_sub(1)))]
                .map(|own| Some(&tokens[own?])),
            after: runs_on(Some(at)).map(|at| &tokens[at + 1]),
            is_shouted,
        };
        let (spelling, listed) = self.spelled(word, opening == Opening::Elision);
        let mut found = Found {
            spelling,
            listed: listed.unwrap_or_default(),
            phrases: Vec::new(),
            ending: None,
        };
        // A footnote's number is seldom read aloud.
        if word.text_before().ends_with('[') && numbers::is_digits(word.text) {
            return found;
        }
        if opening == Opening::Either {
            let elided = self.exactly(word.widened(word.apostrophe_before(), None).text);
            found.phrases.extend(elided.map(|own| vec![own.into()]));
        }
        let phrases = |readings: Option<Vec<String>>, is_listed| {
            self.phrases(readings?.iter().take(most_readings), is_listed)
        };
        let in_context = place.in_context();
        let is_bound = in_context.is_some() && listed.is_none();
        if let Some(phrases) = phrases(in_context, false) {
            found.phrases.extend(phrases);
            found.phrases.extend(listed.map(|own| vec![own.into()]));
            found.listed = &[];
        } else if is_bound {
            // Without *fifth*, the 5 of *May 5* must not be taken for *five*.
            return found;
        } else if let Some(phrases) = phrases(place.alone(listed.is_some()), listed.is_some()) {
            found.phrases.extend(phrases);
        } else if listed.is_none() {
            self.inflected(word, is_shouted, &mut found);
        } else if word.folded.contains('-') {
            found.phrases.extend(self.phrase(word.folded.split('-')));
        }
        found
    }

    /// Reads a word that the lexicon lacks as another with an ending.
    fn inflected<'a>(&'a self, word: &Token<'a>, is_shouted: bool, found: &mut Found<'a>) {
        let plain = word.plain();
        // *CEO's* and *DVDs*.
        let plural = plain
            .strip_suffix('s')
            .filter(|stem| stem.len() > 1 && capitals::is_capitals(stem));
        let contracted = endings::contracted(&plain).or(plural.map(|stem| (stem, Ending::S)));
        if let Some((stem, ending)) = contracted.filter(|_| self.is_english()) {
            let stem = Token::new(stem, 0..stem.len());
            let listed = self.listed(&stem.folded);
            let place = Place {
                word: &stem,
                before: [None; 2],
                after: None,
                is_shouted,
            };
            found
                .phrases
                .extend(self.phrase([&*stem.folded].into_iter()));
            let spelled = self.phrases(
                place.alone(listed.is_some()).iter().flatten(),
                listed.is_some(),
            );
            found.phrases.extend(spelled.into_iter().flatten());
            found.ending = Some(ending);
            return;
        }
        let elided = word.widened(
            None,
            word.apostrophe_after()
                .filter(|_| word.folded.ends_with("in")),
        );
        let unaccented = text::unaccented(elided.text);
        let derived = self.derive(
            unaccented.as_deref().unwrap_or(&elided.folded),
            word.text.starts_with(char::is_uppercase),
        );
        if !derived.is_empty() {
            found.spelling = elided.text;
            found.phrases.push(vec![derived.into()]);
        }
    }

    /// The readings whose words are known. Without the commonest, the rest would blame a good reader,
    /// unless the word `is_listed` itself.
    fn phrases<'a>(
        &self,
        readings: impl Iterator<Item = &'a String>,
        is_listed: bool,
    ) -> Option<Vec<Phrase<'_>>> {
        let phrases = Vec::from_iter(readings.map(|own| self.phrase(own.split_whitespace())));
        (is_listed || phrases.first()?.is_some()).then(|| phrases.into_iter().flatten().collect())
    }

    /// Folded words, or capitals for the names of letters.
    fn phrase<'a>(&self, words: impl Iterator<Item = &'a str>) -> Option<Phrase<'_>> {
        let said = |word: &str| {
            if let Some(name) = capitals::letter_name(word) {
                return self.is_english().then_some(name.into());
            }
            if let Some(weak) = self.linking(word) {
                return Some(vec![weak].into());
            }
            let british = word.replace("meter", "metre").replace("liter", "litre");
            let spellings = [word, &british];
            let listed = spellings
                .iter()
                .find_map(|own| self.listed(own))
                .map(Cow::from);
            listed.or_else(|| {
                Some(
                    spellings
                        .iter()
                        .map(|own| self.derive(own, false))
                        .find(|own| !own.is_empty())?
                        .into(),
                )
            })
        };
        words.map(said).collect()
    }

    /// The strong form of *and* or *to*, unstressed. A policy forgives its weak forms, which would
    /// otherwise multiply the pronunciations of a long number.
    fn linking(&self, word: &str) -> Option<Pronunciation> {
        let is_strong: fn(&[Phoneme]) -> bool = match word {
            "and" => |own| matches!(own, [Ae | Aa, N, D]),
            "to" => |own| matches!(own, [T, Uw]),
            _ => return None,
        };
        let mut forms = self.listed(word)?.iter();
        let strong = forms
            .find(|own| is_strong(&Vec::from_iter(own.phones().map(Phone::nearest_english))))?;
        let weak = |phone: Phone| {
            Segment::new(phone).with_stress(if phone.is_vowel() {
                Stress::Unstressed
            } else {
                Stress::Unmarked
            })
        };
        Some(strong.phones().map(weak).collect())
    }

    /// The entry for a folded word, which may have accents, or be broken over two lines.
    fn listed(&self, word: &str) -> Option<&[Pronunciation]> {
        let entry = |word: &str| self.entry(word).map(|entry| &*entry.accepted);
        let unbroken = || {
            let (start, rest) = word.split_once(['\r', '\n'])?;
            let start = start.trim_end().strip_suffix(is_hyphen)?;
            entry(&format!("{start}{}", rest.trim_start()))
        };
        (entry(word).or_else(|| entry(&text::unaccented(word)?))).or_else(unbroken)
    }

    /// The word's spelling and entry. An apostrophe (*'em*) or a full stop (*U.S.*) beside it is kept
    /// where the lexicon has the word with it.
    fn spelled<'a>(
        &self,
        word: &Token<'a>,
        may_be_elided: bool,
    ) -> (&'a str, Option<&[Pronunciation]>) {
        let before = word.apostrophe_before().filter(|_| may_be_elided);
        let (after, stop) = (
            word.apostrophe_after(),
            word.text_after().starts_with('.').then_some('.'),
        );
        let with = |before: Option<char>, after: Option<char>| {
            let wider = before.or(after).map(|_| word.widened(before, after))?;
            Some((wider.text, Some(self.listed(&wider.folded)?)))
        };
        // *Sons'* sounds as *sons* does, and a quotation may end with any word.
        let is_bare =
            word.folded.ends_with('s') || word.folded.len() > 3 && !word.folded.ends_with("in");
        (with(None, stop.filter(|_| word.text.contains('.'))))
            .or_else(|| with(before, after.filter(|_| !is_bare)))
            .or_else(|| with(before, None))
            .or_else(|| Some((word.text, Some(self.listed(&word.folded)?))))
            .or_else(|| with(None, after))
            .or_else(|| with(None, stop))
            .unwrap_or((word.text, None))
    }

    /// The entry for the word in `text`, whatever punctuation is around it.
    pub(super) fn find(&self, text: &str) -> Option<&[Pronunciation]> {
        self.spelled(&Token::within(text, 0..text.len())?, true).1
    }
}

/// Whether a folded token is a web or mail address, or a file's name, whose parts are no words.
fn is_address(word: &str) -> bool {
    let endings = [
        ".com", ".org", ".net", ".edu", ".gov", ".io", ".uk", ".pdf", ".txt", ".html",
    ];
    word.contains("://")
        || word.starts_with("www.")
        || word.contains('@') && word.contains('.')
        || endings
            .iter()
            .any(|own| word.split('/').any(|part| part.ends_with(own)))
}
