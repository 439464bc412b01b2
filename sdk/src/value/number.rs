use super::ValueError;
use super::limits::{MAX_DIGITS, MAX_EXPONENT};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

/// A Terraform number, kept without loss. It compares as Terraform does: whole numbers exactly,
/// fractions by their shortest decimal text.
///
/// ```
/// let big: tfsdk::Number = "1e400".parse()?;
/// assert!(big > tfsdk::Number::from(u64::MAX));
/// assert_eq!(tfsdk::Number::try_from(0.1)?, "0.10".parse()?);
/// # Ok::<(), tfsdk::value::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Number(pub(super) Repr);

#[derive(Clone)]
pub(super) enum Repr {
    Int(i64),
    /// A fraction or an infinity; never whole, never NaN.
    Float(f64),
    Decimal(Box<Decimal>),
}

/// `0.digits × 10^point`, with no zero at either end of `digits`.
#[derive(Clone)]
pub(super) struct Decimal {
    negative: bool,
    digits: String,
    point: i64,
}

impl Decimal {
    fn parse(text: &str) -> Result<Self, ValueError> {
        let malformed = || ValueError::new("expected a decimal number");
        let too_large = || {
            ValueError::new(format!(
                "the number is past the limit of {MAX_DIGITS} digits and a magnitude of 1e±{MAX_EXPONENT}"
            ))
        };
        if text.len() > 3 * MAX_DIGITS {
            return Err(too_large());
        }
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        if !is_digits(&all) || !is_digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent)) {
            return Err(malformed());
        }
        let digits = all.trim_matches('0');
        if digits.is_empty() {
            return Ok(Self {
                negative: false,
                digits: String::new(),
                point: 0,
            });
        }
        let exponent: i32 = exponent.parse().map_err(|_| too_large())?;
        let leading_zeros = all.len() - all.trim_start_matches('0').len();
        let point = i64::from(exponent) + whole.len() as i64 - leading_zeros as i64;
        if digits.len() > MAX_DIGITS || (point - 1).abs() > MAX_EXPONENT {
            return Err(too_large());
        }
        Ok(Self {
            negative: text.starts_with('-'),
            digits: digits.to_owned(),
            point,
        })
    }

    fn is_whole(&self) -> bool {
        self.point >= self.digits.len() as i64
    }

    fn sign(&self) -> i8 {
        if self.negative {
            -1
        } else {
            i8::from(!self.digits.is_empty())
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (if self.negative { "-" } else { "" }, &self.digits);
        let width = self.point.unsigned_abs() as usize;
        match self.point {
            _ if digits.is_empty() => f.write_str("0"),
            ..=0 => write!(f, "{sign}0.{}{digits}", "0".repeat(width)),
            _ if self.is_whole() => write!(f, "{sign}{digits:0<width$}"),
            _ => write!(f, "{sign}{}.{}", &digits[..width], &digits[width..]),
        }
    }
}

impl Number {
    /// The nearest `f64`, which is infinite if the number is too large for one.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Int(int) => *int as f64,
            Repr::Float(float) => *float,
            Repr::Decimal(decimal) => decimal.to_string().parse().unwrap_or(f64::INFINITY),
        }
    }

    /// What is left of the number once an `f64` has held it.
    pub(crate) fn through_f64(&self) -> Self {
        Self::try_from(self.to_f64()).expect("no number is NaN")
    }

    /// The number as an integer type, if it is whole and fits.
    pub fn to_integer<T: TryFrom<i64> + FromStr>(&self) -> Option<T> {
        match &self.0 {
            Repr::Int(int) => T::try_from(*int).ok(),
            Repr::Decimal(decimal) if decimal.is_whole() => decimal.to_string().parse().ok(),
            _ => None,
        }
    }

    /// Whether this is not an infinity. Terraform can plan an infinity but not store it.
    pub fn is_finite(&self) -> bool {
        !matches!(self.0, Repr::Float(float) if float.is_infinite())
    }

    /// A float as the host means it: a whole one is exact, not its shortest spelling.
    pub(super) fn from_wire(float: f64) -> Result<Self, ValueError> {
        if float.fract() == 0.0 {
            format!("{float:.0}").parse()
        } else {
            Self::try_from(float)
        }
    }

    fn decimal(&self) -> Cow<'_, Decimal> {
        let parse =
            |text: String| Cow::Owned(Decimal::parse(&text).expect("primitives print as decimals"));
        match &self.0 {
            Repr::Decimal(decimal) => Cow::Borrowed(decimal),
            Repr::Int(int) => parse(int.to_string()),
            Repr::Float(float) if float.is_finite() => parse(format!("{float:e}")),
            Repr::Float(infinity) => Cow::Owned(Decimal {
                negative: *infinity < 0.0,
                digits: "1".into(),
                point: i64::MAX,
            }),
        }
    }
}

impl FromStr for Number {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if let Ok(int) = text.parse() {
            return Ok(Self(Repr::Int(int)));
        }
        let decimal = Decimal::parse(text)?;
        let int =
            (decimal.is_whole() && decimal.point < 20).then(|| decimal.to_string().parse().ok());
        Ok(Self(int.flatten().map_or_else(
            || Repr::Decimal(Box::new(decimal)),
            Repr::Int,
        )))
    }
}

impl TryFrom<f64> for Number {
    type Error = ValueError;

    fn try_from(float: f64) -> Result<Self, ValueError> {
        match float {
            _ if float.is_nan() => Err(ValueError::new("NaN is not a Terraform number")),
            _ if float.fract() == 0.0 => format!("{float:e}").parse(),
            _ => Ok(Self(Repr::Float(float))),
        }
    }
}

macro_rules! from_integers {
    ($($int:ty)*) => {$(
        impl From<$int> for Number {
            fn from(int: $int) -> Self {
                match TryInto::<i64>::try_into(int).ok() {
                    Some(int) => Self(Repr::Int(int)),
                    None => int.to_string().parse().expect("integers print as decimals"),
                }
            }
        }
    )*};
}
from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Default for Number {
    fn default() -> Self {
        Self(Repr::Int(0))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Int(int) => int.fmt(f),
            Repr::Float(float) => float.fmt(f),
            Repr::Decimal(decimal) => decimal.fmt(f),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Repr::Int(a), Repr::Int(b)) = (&self.0, &other.0) {
            return a.cmp(b);
        }
        let (a, b) = (self.decimal(), other.decimal());
        let magnitude = (a.point, &a.digits).cmp(&(b.point, &b.digits));
        a.sign().cmp(&b.sign()).then(if a.negative {
            magnitude.reverse()
        } else {
            magnitude
        })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Repr::Int(int) => int.hash(state),
            _ => self.to_f64().to_bits().hash(state),
        }
    }
}
