use crate::schema::{Kind, Shape, Text};
use crate::value::Value;
use crate::{Error, FieldType, Result};
use std::ops::Deref;
use std::sync::Arc;

/// The last parameter of a function, when it takes any number of arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variadic<T>(pub Vec<T>);

impl<T> Deref for Variadic<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> IntoIterator for Variadic<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

mod sealed {
    pub trait Parameter {}
    impl<T: crate::FieldType> Parameter for T {}
    impl<T> Parameter for super::Variadic<T> {}

    pub trait Returned {}
    impl<T: crate::FieldType> Returned for T {}
    impl<T, E> Returned for Result<T, E> {}
}

/// The type of a function's parameter: any [`FieldType`], or a [`Variadic`] of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a function's parameter",
    note = "use an owned type that could be a field, such as `String`; `Option<T>` allows null, `Variadic<T>` takes the rest"
)]
pub trait Parameter: Sized + sealed::Parameter {
    #[doc(hidden)]
    const IS_VARIADIC: bool;
    #[doc(hidden)]
    fn element_shape() -> Shape;
    #[doc(hidden)]
    fn from_arguments(arguments: &mut Arguments) -> Result<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: FieldType> Parameter for T {
    const IS_VARIADIC: bool = false;

    fn element_shape() -> Shape {
        T::shape()
    }

    fn from_arguments(arguments: &mut Arguments) -> Result<Self> {
        let (index, value) = arguments
            .0
            .next()
            .ok_or("the function takes more arguments than it declares")?;
        T::from_value(value).map_err(|error| Error::from(error).at_argument(index))
    }
}

impl<T: FieldType> Parameter for Variadic<T> {
    const IS_VARIADIC: bool = true;

    fn element_shape() -> Shape {
        T::shape()
    }

    fn from_arguments(arguments: &mut Arguments) -> Result<Self> {
        (0..arguments.0.len())
            .map(|_| T::from_arguments(arguments))
            .collect::<Result<_>>()
            .map(Self)
    }
}

/// What a function may return: any [`FieldType`], or a `Result` of one.
#[diagnostic::on_unimplemented(
    message = "a function cannot return `{Self}`",
    note = "return a type that could be a field, or a `Result` of one"
)]
pub trait Returned: sealed::Returned {
    #[doc(hidden)]
    type Value: FieldType;
    #[doc(hidden)]
    fn into_result(self) -> Result<Self::Value>;
}

#[diagnostic::do_not_recommend]
impl<T: FieldType> Returned for T {
    type Value = T;

    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T: FieldType, E: Into<Error>> Returned for Result<T, E> {
    type Value = T;

    fn into_result(self) -> Result<T> {
        self.map_err(Into::into)
    }
}

/// The arguments of one call to a [`Function`].
pub struct Arguments(std::iter::Enumerate<std::vec::IntoIter<Value>>);

impl Arguments {
    /// The next argument, or with [`Variadic`] all that are left.
    pub fn take<T: Parameter>(&mut self) -> Result<T> {
        T::from_arguments(self)
    }
}

#[derive(Clone)]
pub(crate) struct Declared {
    pub(crate) name: Text,
    pub(crate) description: Text,
    pub(crate) shape: Shape,
    pub(crate) is_variadic: bool,
}

impl Declared {
    pub(crate) fn allows_null(&self) -> bool {
        self.shape.nullable || matches!(self.shape.kind, Kind::Dynamic)
    }
}

type Body = dyn Fn(&mut Arguments) -> Result<Value> + Send + Sync;

/// A provider function. [`#[function]`](macro@crate::function) is shorthand for building one.
///
/// ```
/// let double = tfsdk::Function::new("double", |arguments| Ok(arguments.take::<i64>()? * 2))
///     .doc("Doubles a number.")
///     .parameter::<i64>("number", "What to double.");
/// ```
#[derive(Clone)]
pub struct Function {
    pub(crate) name: Text,
    pub(crate) description: Text,
    pub(crate) deprecation: Option<Text>,
    pub(crate) subcategory: Option<Text>,
    pub(crate) parameters: Vec<Declared>,
    pub(crate) returns: Shape,
    body: Arc<Body>,
}

impl Function {
    /// A function with no parameters yet. Terraform demands that `body` be pure.
    pub fn new<R: Returned>(
        name: impl Into<Text>,
        body: impl Fn(&mut Arguments) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            description: Text::default(),
            deprecation: None,
            subcategory: None,
            parameters: Vec::new(),
            returns: R::Value::shape(),
            body: Arc::new(move |arguments| Ok(body(arguments)?.into_result()?.to_value()?)),
        }
    }

    /// Sets the description, in Markdown. Its first paragraph is the summary.
    #[must_use]
    pub fn doc(mut self, description: impl Into<Text>) -> Self {
        self.description = description.into();
        self
    }

    /// Marks the function as deprecated, with this advice.
    #[must_use]
    pub fn deprecated(mut self, advice: impl Into<Text>) -> Self {
        self.deprecation = Some(advice.into());
        self
    }

    /// Groups its page under this heading in the registry's sidebar.
    #[must_use]
    pub fn subcategory(mut self, name: impl Into<Text>) -> Self {
        self.subcategory = Some(name.into());
        self
    }

    /// Declares the next parameter.
    #[must_use]
    pub fn parameter<T: Parameter>(
        mut self,
        name: impl Into<Text>,
        description: impl Into<Text>,
    ) -> Self {
        let (name, description) = (name.into(), description.into());
        self.parameters.push(Declared {
            name,
            description,
            shape: T::element_shape(),
            is_variadic: T::IS_VARIADIC,
        });
        self
    }

    pub(crate) fn summary(&self) -> String {
        self.description
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .replace('\n', " ")
    }

    /// The parameter that each of `count` arguments belongs to.
    pub(crate) fn parameters_for(&self, count: usize) -> Result<impl Iterator<Item = &Declared>> {
        let variadic = self.parameters.last().filter(|last| last.is_variadic);
        let fixed = self.parameters.len() - usize::from(variadic.is_some());
        if count < fixed || (count > fixed && variadic.is_none()) {
            return Err(format!(
                "`{}` takes {fixed} arguments, but was given {count}",
                self.name
            )
            .into());
        }
        Ok(self
            .parameters
            .iter()
            .chain(variadic.into_iter().cycle())
            .take(count))
    }

    pub(crate) fn call(&self, arguments: Vec<Value>) -> Result<Value> {
        (self.body)(&mut Arguments(arguments.into_iter().enumerate()))
    }
}
