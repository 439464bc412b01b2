//! `#[rest(…)]` on the struct.

use super::{clear, member, optional_member, support, variant};
use crate::errors::Errors;
use crate::options::{Entry, Form, Options};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Lit, LitStr, Path, Token};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const UPDATE_STYLES: [&str; 4] = ["full", "merge", "replace", "overlay"];

pub(super) struct Rest {
    pub(super) provider: Path,
    pub(super) path: LitStr,
    pub(super) create: Operation,
    pub(super) read: Operation,
    pub(super) update: Operation,
    pub(super) delete: Operation,
    pub(super) list: Operation,
    pub(super) import: Option<Path>,
    pub(super) plan: Option<Path>,
    pub(super) has_data_source: bool,
    pub(super) has_list: bool,
    /// The members of `Options` that need no more checking.
    pub(super) members: TokenStream,
}

/// What `create(…)`, or its like, says.
#[derive(Default)]
pub(super) struct Operation {
    pub(super) path: Option<LitStr>,
    pub(super) body: Vec<Extra>,
    /// The author's own function.
    pub(super) with: Option<Path>,
    /// Of `Endpoint`.
    pub(super) members: TokenStream,
}

/// `key = "constant"`, or `key = field`.
pub(super) struct Extra {
    pub(super) place: LitStr,
    pub(super) value: ExtraValue,
}

pub(super) enum ExtraValue {
    Constant(Lit),
    Field(Ident),
    /// The field's name in Terraform.
    Attribute(LitStr),
}

impl Parse for Extra {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let place = if input.peek(LitStr) {
            input.parse()?
        } else {
            let key = Ident::parse_any(input)?;
            LitStr::new(&key.unraw().to_string(), key.span())
        };
        input.parse::<Token![=]>()?;
        let value = if input.peek(Lit) {
            ExtraValue::Constant(input.parse()?)
        } else {
            ExtraValue::Field(input.parse()?)
        };
        Ok(Self { place, value })
    }
}

impl Rest {
    /// `None` if it lacks what no impl can do without.
    pub(super) fn parse(attribute: &Attribute, mut options: Options<'_>) -> Option<Self> {
        let errors = options.errors;
        let provider = options.value("provider");
        let path = options.value("path");
        let mut members = settings(&mut options);
        let create = Operation::parse(&mut options, "create", |it| {
            members.extend(flag("adopts", it.flag("adopt")))
        });
        let read = Operation::parse(&mut options, "read", |it| {
            members.extend(flag("read_from_list", it.flag("from_list")))
        });
        let update = Operation::parse(&mut options, "update", |it| {
            members.extend(update_style(it))
        });
        let delete = Operation::parse(&mut options, "delete", |it| {
            members.extend(flag("forget", it.flag("forget")))
        });
        let mut has_list = false;
        let list = Operation::parse(&mut options, "list", |it| {
            has_list = it.flag("hidden").is_none();
            members.extend(optional_member("items", it.value::<LitStr>("items")));
            members.extend(optional_member("paging", it.value::<Expr>("paging")));
        });
        if let Some(function) = &list.with {
            errors.at(
                function,
                "for a list of your own, leave out `list`, and write an `impl List`",
            );
        }
        let import = options.value("import");
        let plan = options.value("plan");
        let has_data_source = options.flag("data_source").is_some();
        options.finish();
        let (Some(provider), Some(path)) = (provider, path) else {
            errors.at(attribute.path(), "name the provider, and the path of one object: `#[rest(provider = Acme, path = \"/things/{id}\")]`");
            return None;
        };
        Some(Self {
            provider,
            path,
            create,
            read,
            update,
            delete,
            list,
            import,
            plan,
            has_data_source,
            has_list,
            members,
        })
    }
}

fn settings(options: &mut Options<'_>) -> TokenStream {
    let errors = options.errors;
    let case = options
        .value("case")
        .and_then(|it| variant("Case", &it, &["snake", "camel", "pascal", "kebab"], errors));
    let members = [
        member("case", case),
        member("clear", clear(options)),
        member("envelope", options.value::<LitStr>("envelope")),
        member(
            "request_envelope",
            options.value::<LitStr>("request_envelope"),
        ),
        flag("zero_is_unset", options.flag("zero_is_unset")),
        flag("form", options.flag("form")),
        flag("singleton", options.flag("singleton")),
        flag("batch", options.flag("batch")),
        optional_member("wait", wait(options)),
    ];
    members.into_iter().flatten().collect()
}

fn flag(name: &str, given: Option<Ident>) -> Option<TokenStream> {
    member(name, given.map(|_| true))
}

fn update_style(options: &mut Options<'_>) -> Option<TokenStream> {
    let given = Vec::from_iter(
        UPDATE_STYLES
            .into_iter()
            .filter_map(|style| options.flag(style)),
    );
    if let [first, second, ..] = &given[..] {
        options.errors.at(
            second,
            format!("`{first}` and `{second}` contradict each other; keep one"),
        );
    }
    member(
        "update_style",
        variant(
            "UpdateStyle",
            given.first()?,
            &UPDATE_STYLES,
            options.errors,
        ),
    )
}

impl Operation {
    /// `name`, `name = word` or `name(…)`. `own` reads the options that only this operation has.
    fn parse(
        options: &mut Options<'_>,
        name: &'static str,
        own: impl FnOnce(&mut Options<'_>),
    ) -> Self {
        let errors = options.errors;
        let contents = match options.one(name) {
            None => return Self::default(),
            Some(Entry {
                form: Form::Flag, ..
            }) => TokenStream::new(),
            Some(entry) => entry.contents(errors),
        };
        let mut options = Options::parse([contents], errors);
        own(&mut options);
        let members = [
            optional_member(
                "method",
                options.value("method").and_then(|it| method(&it, errors)),
            ),
            optional_member("envelope", options.value::<LitStr>("envelope")),
        ];
        let operation = Self {
            path: options.value("path"),
            body: options.list("body"),
            with: options.value("with"),
            members: members.into_iter().flatten().collect(),
        };
        options.finish();
        operation
    }
}

fn method(name: &Ident, errors: &Errors) -> Option<TokenStream> {
    if !METHODS.iter().any(|known| name == known) {
        errors.at(name, format!("write one of `{}`", METHODS.join("`, `")));
        return None;
    }
    Some(quote!(::tfsdk_rest::Method::#name))
}

fn wait(options: &mut Options<'_>) -> Option<TokenStream> {
    let errors = options.errors;
    let mut group = options.group("wait")?;
    let inner = &mut group.options;
    let status = inner.value::<LitStr>("status");
    let (ready, failed) = (inner.list::<Lit>("ready"), inner.list::<Lit>("failed"));
    let operation = optional_member(
        "operation",
        inner
            .value("operation")
            .and_then(|it| operation_at(&it, errors)),
    );
    let result = optional_member("result", inner.value::<LitStr>("result"));
    group.options.finish();
    let Some(status) = status.filter(|_| !ready.is_empty()) else {
        errors.at(
            group.key,
            "say what to wait for: `wait(status = \"state\", ready(\"running\"))`",
        );
        return None;
    };
    let support = support();
    Some(quote! {
        #support::Wait {
            status: #status,
            ready: ::std::vec![#(::tfsdk_rest::Json::from(#ready)),*],
            failed: ::std::vec![#(::tfsdk_rest::Json::from(#failed)),*],
            #operation
            #result
            ..::core::default::Default::default()
        }
    })
}

fn operation_at(given: &Expr, errors: &Errors) -> Option<TokenStream> {
    let support = support();
    match (given, crate::options::string_literal(given)) {
        (_, Some(path)) => Some(quote!(#support::OperationAt::Path(#path))),
        (Expr::Path(word), _) if word.path.is_ident("header") => {
            Some(quote!(#support::OperationAt::Header))
        }
        _ => {
            errors.at(
                given,
                "write a path such as `\"/operations/{operation.id}\"`, or `header`",
            );
            None
        }
    }
}
