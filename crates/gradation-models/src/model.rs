//! Any of this crate's predictors, and how they are stored.

use std::sync::Arc;

use phono_rules::Comparer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::{Abstention, Error};
use crate::evidence::Word;
use crate::grading::by_distance::{ByDistance, DistanceGrader};
use crate::grading::context::{Context, Tally};
use crate::grading::grader::{Grader, Parts};
use crate::grading::prediction::Prediction;
use crate::grading::predictor::Predictor;
use crate::paper::{Linear, LinearRegression, Lookup, Maximum, MaximumRule, Table};
use crate::scale::RatingScale;

/// Any of this crate's predictors, as read from a file.
///
/// Each predictor serialises as a `Model` does: with a format version, and with everything that it
/// predicts with. Loading checks it. With `serde_json` directly, turn on `float_roundtrip`.
///
/// ```
/// use gradation_models::{Context, Grader, Model, Predictor, Word};
///
/// let json = Grader::english().to_json();
/// let loaded = Model::from_json(&json)?;
/// let word = Word::arpabet("v eh r iy", "w eh r iy")?;
/// assert_eq!(loaded.predict(&word, &Context::NONE), Grader::english().grade(&word));
/// assert!(Model::from_json(&json[..json.len() / 2]).is_err());
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Model {
    /// The default predictor.
    Default(Grader),
    /// The first paper's baseline.
    Lookup(Lookup),
    /// Its maximum gradation score.
    Maximum(MaximumRule),
    /// Its linear regression.
    Linear(LinearRegression),
    /// The second paper's grader.
    Distance(DistanceGrader),
}

impl Model {
    /// The format that this library writes. It reads this and every earlier one.
    pub const FORMAT_VERSION: u64 = 2;
    /// The most rules, transcriptions or keys in a model.
    pub const MAX_ENTRIES: usize = crate::paper::RuleSystem::MAX_RULES;
    /// The most bytes that [`Self::from_json`] reads.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Reads a model from JSON.
    ///
    /// # Errors
    /// [`Error::NewerFormat`], [`Error::Damaged`] with the place, or [`Error::Limit`].
    pub fn from_json(json: &str) -> Result<Self, Error> {
        from_versioned_json(json, Self::FORMAT_VERSION)
    }

    /// The scale on which its users rate. [`RatingScale::rating`] puts a score on it.
    pub fn scale(&self) -> RatingScale {
        match self {
            Self::Default(grader) => grader.scale(),
            Self::Lookup(model) => model.0.scale,
            Self::Maximum(model) => model.0.scale,
            Self::Linear(model) => model.0.scale,
            Self::Distance(_) => RatingScale::GRADES,
        }
    }

    /// The same model, remembering the scale of the ratings that it was fitted on. Scores stay from 1
    /// to 4. A distance grader has seen no ratings, and stays as it is.
    #[must_use]
    pub fn with_scale(mut self, scale: RatingScale) -> Self {
        match &mut self {
            Self::Default(grader) => Arc::make_mut(&mut grader.0).scale = scale,
            Self::Lookup(model) => model.0.scale = scale,
            Self::Maximum(model) => model.0.scale = scale,
            Self::Linear(model) => model.0.scale = scale,
            Self::Distance(_) => {}
        }
        self
    }

    /// The model as JSON. Equal models give equal text.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

impl Grader {
    /// Reads a grader from JSON.
    ///
    /// # Errors
    /// As [`Model::from_json`], and [`Error::OtherPredictor`] for another kind of model.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Model::from_json(json)?.try_into()
    }

    /// The grader as JSON, which [`Model`] reads too.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

pub(crate) fn to_json(model: &impl Serialize) -> String {
    serde_json::to_string(model).expect("a model has no map, and so no key that JSON refuses")
}

/// Reads a model or a profile, whose format is at most `newest`.
pub(crate) fn from_versioned_json<T: de::DeserializeOwned>(
    json: &str,
    newest: u64,
) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Label {
        format_version: u64,
    }
    Error::limit("bytes in a model", json.len(), Model::MAX_BYTES)?;
    // A newer one may fail on any field, and its version says more than that does.
    serde_json::from_str(json).map_err(|error| match serde_json::from_str(json) {
        Ok(Label {
            format_version: found,
        }) if found > newest => Error::NewerFormat { found, newest },
        _ => Error::Damaged(error.to_string()),
    })
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope<P> {
    /// Format 2 only adds fields, whose defaults give format 1's behaviour.
    #[serde(deserialize_with = "version::<_, { Model::FORMAT_VERSION }>")]
    format_version: u64,
    predictor: P,
}

pub(crate) fn version<'de, D: Deserializer<'de>, const NEWEST: u64>(
    deserializer: D,
) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        0 => Err(de::Error::custom("there is no format version 0")),
        found if found > NEWEST => Err(de::Error::custom(Error::NewerFormat {
            found,
            newest: NEWEST,
        })),
        known => Ok(known),
    }
}

/// Ties each variant to its stored name, its public type and that type's stored content.
macro_rules! stored {
    ($($variant:ident $name:literal: $public:ident($content:ty) $wrap:expr;)*) => {
        #[derive(Serialize)]
        enum Borrowed<'a> {
            $(#[serde(rename = $name)] $variant(&'a $content),)*
        }

        #[derive(Deserialize)]
        enum Owned {
            $(#[serde(rename = $name)] $variant(Box<$content>),)*
        }

        impl Model {
            fn predictor(&self) -> &dyn Predictor {
                match self {
                    $(Self::$variant(model) => model,)*
                }
            }
        }

        impl Serialize for Model {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant(model) => model.serialize(serializer),)*
                }
            }
        }

        impl<'de> Deserialize<'de> for Model {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(match Envelope::deserialize(deserializer)?.predictor {
                    $(Owned::$variant(content) => Self::$variant($public($wrap(*content))),)*
                })
            }
        }

        $(
            impl From<$public> for Model {
                fn from(model: $public) -> Self {
                    Self::$variant(model)
                }
            }

            impl TryFrom<Model> for $public {
                type Error = Error;

                fn try_from(model: Model) -> Result<Self, Error> {
                    match model {
                        Model::$variant(model) => Ok(model),
                        other => Err(Error::OtherPredictor { found: other.name().to_owned(), expected: $name }),
                    }
                }
            }

            impl Serialize for $public {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let predictor = Borrowed::$variant(&self.0);
                    Envelope { format_version: Model::FORMAT_VERSION, predictor }.serialize(serializer)
                }
            }

            impl<'de> Deserialize<'de> for $public {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Model::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
                }
            }
        )*
    };
}

stored! {
    Default "default": Grader(Parts) Arc::new;
    Lookup "lookup": Lookup(Table) std::convert::identity;
    Maximum "max": MaximumRule(Maximum) std::convert::identity;
    Linear "linear": LinearRegression(Linear) std::convert::identity;
    Distance "distance": DistanceGrader(ByDistance) std::convert::identity;
}

impl Predictor for Model {
    fn name(&self) -> &str {
        self.predictor().name()
    }

    #[inline]
    fn predict(&self, word: &Word, context: &Context) -> Result<Prediction, Abstention> {
        self.predictor().predict(word, context)
    }

    fn predict_together(
        &self,
        words: &[&Word],
        contexts: &mut dyn FnMut(&[Tally]) -> Vec<Context>,
    ) -> Vec<Result<Prediction, Abstention>> {
        self.predictor().predict_together(words, contexts)
    }

    fn comparer(&self) -> Comparer {
        self.predictor().comparer()
    }
}
