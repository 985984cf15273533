//! Declared scales, and the labels on them.

mod integers;
mod text;

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, check_limit};
use text::Declaration;

/// The most categories that a scale can have.
pub const MAX_CATEGORIES: usize = 1024;

/// The largest magnitude of a rating's value, which keeps its powers finite.
pub const MAX_MAGNITUDE: f64 = 1e30;

/// A category of a [`Scale`], by its position from 0.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Category(pub(crate) u16);

impl Category {
    /// The position on the scale, from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One rating: a category, or a number on a continuous scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    /// A category of an ordered or nominal scale.
    Category(Category),
    /// A value on a continuous scale.
    Real(f64),
}

/// The answers that a rater may give. Cloning is cheap.
///
/// Weights and chance agreement come from the declared scale, so a grade that nobody used still
/// counts, and named grades keep their declared order.
///
/// Every category has a name and a number. Where all names are numbers, those are the numbers;
/// otherwise the categories are numbered from 1.
///
/// | text | scale |
/// |---|---|
/// | `1-5`, `-3..3` | [integers](Self::integers) |
/// | `low,mid,high`, `0,0.5,1` | [ordered grades](Self::ordered) |
/// | `nominal:cat,dog`, `nominal:1-5` | [categories without order](Self::nominal) |
/// | `continuous`, `continuous:0-100` | [real values](Self::continuous) |
///
/// ```
/// use kappa_agreement::Scale;
///
/// let scale: Scale = "low,mid,high".parse()?;
/// let high = scale.category("High")?;
/// assert_eq!((high.index(), scale.value(high)), (2, Some(3.0)));
/// assert!(scale.category("top").is_err());
/// # Ok::<(), kappa_agreement::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Declaration", into = "Declaration")]
pub struct Scale(Arc<Definition>);

#[derive(Debug, Clone, PartialEq)]
struct Definition {
    /// Empty on a continuous scale.
    names: Vec<String>,
    /// Rising, one for each name.
    values: Vec<f64>,
    /// The least and the greatest value.
    bounds: (f64, f64),
    ordered: bool,
    /// Whether the names are numbers.
    numeric: bool,
    /// The first value, where the values are consecutive integers.
    first: Option<i32>,
}

impl Scale {
    /// The integers from `min` to `max`, both included.
    ///
    /// # Errors
    /// Unless there are 2 to [`MAX_CATEGORIES`] of them.
    pub fn integers(min: i32, max: i32) -> Result<Self, Error> {
        if min >= max {
            return Err(invalid(format!("{min}-{max}"), "the range must rise"));
        }
        let count = u64::from(min.abs_diff(max)) + 1;
        check_limit("categories", count, MAX_CATEGORIES as u64)?;
        Self::ordered((min..=max).map(|grade| grade.to_string()))
    }

    /// Named grades, lowest first. Names that are all numbers are put in numeric order.
    ///
    /// # Errors
    /// Unless there are 2 to [`MAX_CATEGORIES`] different names, none empty.
    pub fn ordered(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut names: Vec<String> = names
            .into_iter()
            .take(MAX_CATEGORIES + 1)
            .map(|name| name.as_ref().trim().to_owned())
            .collect();
        check_limit("categories", names.len() as u64, MAX_CATEGORIES as u64)?;
        let numbers: Option<Vec<f64>> = names.iter().map(|name| number(name)).collect();
        let numeric = numbers.is_some();
        let values = numbers.unwrap_or_else(|| (1..=names.len()).map(|n| n as f64).collect());
        for (index, name) in names.iter().enumerate() {
            if name.is_empty() {
                return Err(invalid(names.join(","), "a category has no name"));
            }
            if names[..index].contains(name) || values[..index].contains(&values[index]) {
                return Err(invalid(names.join(","), format!("`{name}` occurs twice")));
            }
        }
        if names.len() < 2 {
            return Err(invalid(names.join(","), "it takes at least two categories"));
        }
        let mut grades: Vec<_> = values.into_iter().zip(names.drain(..)).collect();
        grades.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (values, names): (Vec<_>, Vec<_>) = grades.into_iter().unzip();
        let first = values[0] as i32;
        let consecutive = (0..)
            .zip(&values)
            .all(|(n, &v)| v == f64::from(first) + f64::from(n));
        Ok(Self(Arc::new(Definition {
            bounds: (values[0], values[values.len() - 1]),
            names,
            values,
            ordered: true,
            numeric,
            first: consecutive.then_some(first),
        })))
    }

    /// Named categories without an order.
    ///
    /// # Errors
    /// As for [`ordered`](Self::ordered).
    pub fn nominal(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Self::ordered(names)?.to_nominal()
    }

    /// Any real value up to [`MAX_MAGNITUDE`].
    pub fn continuous() -> Self {
        Self::real((-MAX_MAGNITUDE, MAX_MAGNITUDE))
    }

    /// Any real value from `min` to `max`, both included.
    ///
    /// # Errors
    /// Unless `min < max`, both within [`MAX_MAGNITUDE`].
    pub fn continuous_between(min: f64, max: f64) -> Result<Self, Error> {
        if -MAX_MAGNITUDE <= min && min < max && max <= MAX_MAGNITUDE {
            return Ok(Self::real((min, max)));
        }
        let reason = format!("the range must rise and lie within ±{MAX_MAGNITUDE:e}");
        Err(invalid(format!("continuous:{min}-{max}"), reason))
    }

    fn real(bounds: (f64, f64)) -> Self {
        Self(Arc::new(Definition {
            names: Vec::new(),
            values: Vec::new(),
            bounds,
            ordered: true,
            numeric: true,
            first: None,
        }))
    }

    /// The same categories without their order.
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn to_nominal(&self) -> Result<Self, Error> {
        self.require_categories("dropping the order")?;
        Ok(Self(Arc::new(Definition {
            ordered: false,
            ..(*self.0).clone()
        })))
    }

    /// Whether labels have an order: true unless the scale is nominal.
    pub fn is_ordered(&self) -> bool {
        self.0.ordered
    }

    /// Whether labels are real values rather than categories.
    #[inline]
    pub fn is_continuous(&self) -> bool {
        self.0.names.is_empty()
    }

    /// The number of categories; 0 on a continuous scale.
    pub fn category_count(&self) -> usize {
        self.0.names.len()
    }

    /// The categories, in order.
    pub fn categories(&self) -> impl ExactSizeIterator<Item = Category> + Clone + use<> {
        (0..self.category_count() as u16).map(Category)
    }

    /// The category at a position from 0.
    pub fn category_at(&self, index: usize) -> Option<Category> {
        (index < self.category_count()).then_some(Category(index as u16))
    }

    /// The categories' names, by [`Category::index`].
    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    /// The categories' numbers, rising, by [`Category::index`].
    pub fn values(&self) -> &[f64] {
        &self.0.values
    }

    /// A category's name, if it is on this scale.
    pub fn name(&self, category: Category) -> Option<&str> {
        self.0.names.get(category.index()).map(String::as_str)
    }

    /// A category's number, if it is on this scale.
    pub fn value(&self, category: Category) -> Option<f64> {
        self.0.values.get(category.index()).copied()
    }

    /// The least and the greatest value.
    pub fn bounds(&self) -> (f64, f64) {
        self.0.bounds
    }

    /// The category whose number is nearest to a score; halves round up.
    /// `None` for NaN and on a continuous scale.
    pub fn nearest(&self, score: f64) -> Option<Category> {
        let midpoints = self
            .values()
            .windows(2)
            .map(|pair| pair[0].midpoint(pair[1]));
        let index = midpoints.take_while(|&midpoint| midpoint <= score).count();
        self.category_at(index).filter(|_| !score.is_nan())
    }

    /// The category that a text names. Spaces around it are ignored, as is case where that leaves
    /// one match, and `3.0` is `3`.
    ///
    /// # Errors
    /// If the scale has no such category.
    pub fn category(&self, text: &str) -> Result<Category, Error> {
        self.require_categories("a category")?;
        let text = text.trim();
        let names = self.names().iter();
        let found = names.clone().position(|name| name == text).or_else(|| {
            if self.0.numeric {
                return self.position(number(text)?);
            }
            let lower = text.to_lowercase();
            let mut alike = names
                .enumerate()
                .filter(|(_, name)| name.to_lowercase() == lower);
            alike
                .next()
                .filter(|_| alike.next().is_none())
                .map(|(index, _)| index)
        });
        found
            .map(|index| Category(index as u16))
            .ok_or_else(|| self.off_scale(text))
    }

    /// Reads a label on any kind of scale; see [`category`](Self::category).
    ///
    /// # Errors
    /// If the label is not on the scale.
    pub fn label(&self, text: &str) -> Result<Label, Error> {
        if !self.is_continuous() {
            return self.category(text).map(Label::Category);
        }
        let label = number(text.trim()).and_then(|value| self.label_of(value).ok());
        label.ok_or_else(|| self.off_scale(text))
    }

    /// The label that has this number.
    ///
    /// # Errors
    /// If the number is not on the scale.
    #[inline]
    pub fn label_of(&self, value: f64) -> Result<Label, Error> {
        let (min, max) = self.bounds();
        let label = if self.is_continuous() {
            // Adding zero turns -0 into 0, so that equal values have equal bits.
            (min..=max)
                .contains(&value)
                .then_some(Label::Real(value + 0.0))
        } else {
            self.position(value)
                .map(|index| Label::Category(Category(index as u16)))
        };
        label.ok_or_else(|| self.off_scale(value))
    }

    #[inline]
    fn position(&self, value: f64) -> Option<usize> {
        let index = match self.0.first {
            Some(first) => usize::from((value - f64::from(first)) as u16),
            None => self.values().partition_point(|&other| other < value),
        };
        (self.values().get(index) == Some(&value)).then_some(index)
    }

    #[cold]
    pub(crate) fn off_scale(&self, label: impl Display) -> Error {
        Error::OffScale {
            label: label.to_string(),
            scale: self.to_string(),
            index: None,
        }
    }

    /// The index of a category that may come from another scale.
    pub(crate) fn check(&self, category: Category) -> Result<usize, Error> {
        let index = category.index();
        let known = self.category_at(index).map(Category::index);
        known.ok_or_else(|| self.off_scale(format_args!("category {index}")))
    }

    pub(crate) fn require(
        &self,
        holds: bool,
        operation: &'static str,
        needs: &'static str,
    ) -> Result<(), Error> {
        if holds {
            return Ok(());
        }
        Err(Error::WrongScale {
            operation,
            needs,
            scale: self.to_string(),
        })
    }

    pub(crate) fn require_categories(&self, operation: &'static str) -> Result<(), Error> {
        self.require(!self.is_continuous(), operation, "a scale of categories")
    }

    pub(crate) fn require_order(&self, operation: &'static str) -> Result<(), Error> {
        self.require(self.is_ordered(), operation, "an ordered scale")
    }

    pub(crate) fn require_same(&self, other: &Self) -> Result<(), Error> {
        if self == other {
            return Ok(());
        }
        Err(Error::DifferentScales {
            left: self.to_string(),
            right: other.to_string(),
        })
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.abs() <= MAX_MAGNITUDE)
}

fn invalid(scale: impl Into<String>, reason: impl Into<String>) -> Error {
    Error::Scale {
        scale: scale.into(),
        reason: reason.into(),
    }
}
