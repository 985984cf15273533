#![doc = include_str!("../README.md")]

mod alignment;
mod batch;
mod comparison;
mod ctc;
mod edit;
mod lexicon;
mod notation;
mod phone;
mod phone_counts;
mod policy;
mod pronunciation;
mod rule;
mod rule_counts;
mod rule_set;
mod serde_text;
mod spelling;
mod syllable;
mod utterance;

pub use alignment::{
    AlignError, Aligner, Alignment, Column, Costs, MAX_PHONES, Op, PhoneticCosts, UnitCosts,
};
pub use comparison::{Comparer, Comparison, Forgiven, MisplacedStress, WordContext};
pub use ctc::{CtcError, Goodness, Posteriors, RecognisedWord, Recognition, Slot, Vocabulary};
pub use edit::{Edit, MisplacedEdit};
pub use lexicon::{EntryError, Lexicon, LexiconError, PromptWord};
pub use notation::{MAX_ACCEPTED, Notation, ParseError, RenderError, UnknownNotation};
pub use phone::{
    Backness, Consonant, Diacritic, Features, Height, MAX_DIACRITICS, MAX_LETTERS, Manner, Phone,
    PhoneClass, Phoneme, Place, Quality, Vowel,
};
pub use phone_counts::{Confusion, PhoneCounts};
pub use policy::{Accent, Leniency, Policy, UnknownPolicy};
pub use pronunciation::{Mark, Pronunciation, Segment, Stress};
pub use rule::{Outcome, Rule, RuleError, RuleKind};
pub use rule_counts::{RuleCounts, RuleRate};
pub use rule_set::{
    GeneralRule, KaldiLexicon, MAX_VARIANTS, MAX_WORD_PHONES, Network, OpenFst, Pattern, RuleSet,
    RuleSetError, Variant,
};
pub use spelling::Letters;
pub use syllable::Syllable;
pub use utterance::{
    ExtraSpeech, MAX_PROMPT_PHONES, MAX_WORDS, Reading, Segmentation, Utterance, UtteranceWord,
    WordPlace,
};
