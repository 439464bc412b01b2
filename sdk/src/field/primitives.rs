use super::{FieldType, Traits, decode_alike, decodes, rewritten};
use crate::schema::Shape;
use crate::value::{Dynamic, Number, Value, ValueError};

impl FieldType for bool {
    type Inner = Self;
    const TRAITS: Traits = Traits::NOT_TEXT;

    fn shape() -> Shape {
        Shape::bool()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match value {
            Value::Bool(flag) => Ok(flag),
            other => Err(ValueError::expected("a bool", &other)),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::Bool(*self))
    }
}

impl FieldType for Number {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::number()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match value {
            Value::Number(number) => Ok(number),
            other => Err(ValueError::expected("a number", &other)),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::Number(self.clone()))
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl FieldType for $int {
            type Inner = Self;
            const TRAITS: Traits = Traits::NOT_TEXT;

            fn shape() -> Shape {
                Shape::number().checked_by(decodes::<Self>).described_as("a whole number")
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                Number::from_value(value)?.to_integer().ok_or_else(|| {
                    ValueError::new(format!("expected a whole number from {} to {}", Self::MIN, Self::MAX))
                })
            }

            fn to_value(&self) -> Result<Value, ValueError> {
                Ok(Value::Number((*self).into()))
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl FieldType for $float {
            type Inner = Self;
            const TRAITS: Traits = Traits::NOT_TEXT;

            fn shape() -> Shape {
                Shape::number()
                    .checked_by(decodes::<Self>)
                    .compared_by(decode_alike::<Self>)
                    .keyed_by(rewritten::<Self>)
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                let number = Number::from_value(value)?;
                let float = number.to_string().parse::<Self>().ok();
                float.filter(|float| float.is_finite() == number.is_finite()).ok_or_else(|| {
                    ValueError::new(format!("expected a number within ±{:e}", Self::MAX))
                })
            }

            fn to_value(&self) -> Result<Value, ValueError> {
                // Through text, since widening an `f32` changes its digits.
                let number = match self.is_finite() {
                    true => format!("{self:e}").parse(),
                    false => Number::try_from(f64::from(*self)),
                };
                number.map(Value::Number)
            }
        }
    )*};
}
floats!(f32 f64);

impl FieldType for Dynamic {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::dynamic()
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        match value {
            _ if !value.is_wholly_known() => {
                Err(ValueError::expected("a known value", &Value::UNKNOWN))
            }
            Value::Dynamic(dynamic) => Ok(*dynamic),
            Value::Null => Ok(Self::default()),
            other => Err(ValueError::expected("a value with its type", &other)),
        }
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(self.clone().into())
    }
}
