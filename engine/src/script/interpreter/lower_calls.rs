//! Lowers calls, and chains of properties, indices and methods.

use rhai::{Expr, FnCallExpr, Position};

use super::chain::{self, Link};
use super::evaluation::slot_of;
use super::lower::{Lowering, by_rhai};
use super::tree::{Call, Dispatch, Kind, Node, PathStep, Receiver, Root};

impl Lowering<'_> {
    pub(super) fn function_call(&mut self, call: &FnCallExpr, position: Position) -> Node {
        let is_site = self.analysis.is_site(call, false);
        let is_native = self.analysis.is_native(&call.name);
        let mut call = call.clone();
        if is_native && !call.args.iter().any(|argument| self.analysis.has_site(argument)) {
            return self.site(call.into_fn_call_expr(position), position, None);
        }
        self.with_operands(|this, operands| {
            // Rhai passes a variable in first place by reference, and so reads the variable last.
            let reads_first_last =
                call.op_token.is_none() && call.name != "call" && call.args.first().is_some_and(is_variable);
            this.hoist(operands, call.args.iter_mut().skip(reads_first_last.into()));
            let dispatch = (!is_native).then(|| {
                let (first, others) = call.args.split_at(call.args.len().min(1));
                dispatch(&call, false, first.first().map(|first| receiver(first, &[])), others)
            });
            let native = call.into_fn_call_expr(position);
            if is_site { this.site(native, position, dispatch) } else { by_rhai(native) }
        })
    }

    pub(super) fn chain(&mut self, expr: &Expr) -> Node {
        let (mut root, mut links) = chain::split(expr);
        let is_site =
            |link: &Link| matches!(&link.expr, Expr::MethodCall(it, _) if self.analysis.is_site(it, true));
        let are_sites: Vec<bool> = links.iter().map(is_site).collect();
        self.with_operands(|this, operands| {
            // Rhai evaluates all the indices and arguments of a chain before the chain's start.
            this.hoist(operands, links.iter_mut().flat_map(Link::arguments));
            if !is_variable(&root) {
                this.hoist(operands, [&mut root]);
            }
            this.links(&root, &mut links, &are_sites)
        })
    }

    /// Lowers a chain whose arguments have been hoisted, by cutting the chain after each site.
    fn links(&mut self, root: &Expr, links: &mut [Link], are_sites: &[bool]) -> Node {
        let Some(site) = are_sites.iter().position(|&is_site| is_site) else {
            return by_rhai(chain::join(root, links));
        };
        let optional = links[..=site].iter().position(|link| link.is_optional);
        // A receiver may be read twice, so a method before the site is cut off too.
        let method = links[..optional.unwrap_or(site)].iter().rposition(Link::is_method);
        if let (None, Some(optional)) = (method, optional) {
            links[optional].is_optional = false;
            let test = by_rhai(chain::join(root, &links[..optional]));
            return self.node(|this| Kind::UnlessUnit([test, this.links(root, links, are_sites)].into()));
        }
        let end = method.unwrap_or(site) + 1;
        let (head, rest) = links.split_at_mut(end);
        let lower_head = |this: &mut Self| match head.split_last() {
            Some((Link { expr: Expr::MethodCall(call, position), .. }, path)) if method.is_none() => {
                let dispatch = dispatch(call, true, Some(receiver(root, path)), &call.args);
                this.site(chain::join(root, head), *position, Some(dispatch))
            }
            _ => by_rhai(chain::join(root, head)),
        };
        if rest.is_empty() {
            return lower_head(self);
        }
        self.with_operands(|this, operands| {
            let head = lower_head(this);
            let value = this.push(operands, head, root.start_position());
            this.links(&value, rest, &are_sites[end..])
        })
    }

    fn site(&mut self, native: Expr, position: Position, dispatch: Option<Dispatch>) -> Node {
        self.node(|this| Kind::Call(Call { site: this.add_site(position), native, dispatch }.into()))
    }
}

fn is_variable(expr: &Expr) -> bool {
    matches!(expr, Expr::Variable(..) | Expr::ThisPtr(_))
}

fn dispatch(call: &FnCallExpr, is_method: bool, receiver: Option<Receiver>, arguments: &[Expr]) -> Dispatch {
    let first = arguments.first().and_then(slot_of).unwrap_or(0);
    Dispatch {
        namespace: call.namespace.path.iter().map(|part| part.name.clone()).collect(),
        name: call.name.clone(),
        is_method,
        receiver,
        arguments: first..first + arguments.len(),
    }
}

fn receiver(root: &Expr, path: &[Link]) -> Receiver {
    let step = |link: &Link| match &link.expr {
        Expr::Property(property, _) => Some(PathStep::Property(property.2.clone())),
        index => slot_of(index).map(PathStep::Index),
    };
    Receiver {
        root: match root {
            Expr::Variable(variable, ..) if variable.2.is_empty() && variable.1 != "me" => {
                Root::Variable(variable.1.clone())
            }
            Expr::ThisPtr(_) => Root::This,
            other => slot_of(other).map_or(Root::Elsewhere, Root::Operand),
        },
        path: path.iter().filter_map(step).collect(),
        whole: chain::join(root, path),
    }
}
