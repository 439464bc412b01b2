//! `Debug` for the public types that hold functions, or values, any of which may be secret: a
//! default, an environment variable, what the CLI printed. It prints only their names.

use crate::schema::{Attribute, Flattened, ObjectSchema, Shape};
use crate::{
    Arguments, Call, Config, ConfigureContext, Context, Field, FieldPath, Function, Gaps,
    ListResults, Listings, Locks, Notes, Plan, PlanContext, PrivateField, Registry,
    ResourceOptions, Secrets, Upgrades,
};
use std::fmt::{Debug, Formatter, Result};

macro_rules! opaque {
    ($($name:ident $(<$($parameter:tt),*>)?),* $(,)?) => {$(
        impl$(<$($parameter),*>)? Debug for $name$(<$($parameter),*>)? {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque!(
    Arguments,
    Call<'a>,
    Config<T>,
    ConfigureContext,
    Context<P>,
    Function,
    ListResults<'a, R>,
    Listings<T>,
    Gaps,
    Notes,
    Secrets,
    Locks,
    Plan<R>,
    PlanContext<P>
);
opaque!(Field<O, T>, FieldPath<O, T>, PrivateField<O, T>);
opaque!(Registry<P>, ResourceOptions<R>, Upgrades<T>);
opaque!(Flattened<'a>, Shape);

#[cfg(feature = "cli")]
use crate::tooling::{Answered, Caller, InProcess, PlannedChange, Stored, TestContext, Unbuilt};
#[cfg(feature = "cli")]
opaque!(
    Answered<T>,
    Caller<'a>,
    InProcess,
    PlannedChange,
    Stored,
    TestContext<P>,
    Unbuilt
);

impl Debug for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Attribute")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

impl Debug for ObjectSchema {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("ObjectSchema")
            .field("rust_name", &self.rust_name)
            .field("attributes", &self.attributes)
            .finish_non_exhaustive()
    }
}
