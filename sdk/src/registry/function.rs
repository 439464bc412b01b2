use super::catalog::Definition;
use crate::Function;
use crate::schema::check;

impl Definition for Function {
    fn flaws(&self) -> Vec<String> {
        let mut flaws =
            check::function_flaws(&format!("the result of `{}`", self.name), &self.returns);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let name = format!("parameter `{}` of `{}`", parameter.name, self.name);
            flaws.extend(check::function_flaws(&name, &parameter.shape));
            if parameter.is_variadic && index + 1 < self.parameters.len() {
                flaws.push(format!("{name}: only the last parameter can be `Variadic`"));
            }
            if self.parameters[..index]
                .iter()
                .any(|earlier| earlier.name == parameter.name)
            {
                flaws.push(format!("{name}: the name is used twice"));
            }
        }
        flaws
    }
}
