//! `Debug` for the public types that hold values, any of which may be secret, or functions. It
//! prints only their names.

use std::fmt::{Debug, Formatter, Result};

macro_rules! opaque {
    ($($name:ident $(<$($parameter:tt),*>)?),* $(,)?) => {$(
        impl$(<$($parameter),*>)? Debug for crate::$name$(<$($parameter),*>)? {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque!(Config<T>, Context<P>, Field<O, T>, FieldPath<O, T>, Function, Plan<R>, PlanContext<P>);
