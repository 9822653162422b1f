//! Takes a chain such as `a.b[0].c(1)` apart into its links, and puts links together again.

use rhai::{ASTFlags, BinaryExpr, Expr, Position};

#[derive(Clone)]
pub(super) struct Link {
    /// A property, a method call or an index.
    pub(super) expr: Expr,
    pub(super) is_index: bool,
    /// Whether the link is written with `?.` or `?[`.
    pub(super) is_optional: bool,
    position: Position,
}

impl Link {
    pub(super) fn is_method(&self) -> bool {
        matches!(self.expr, Expr::MethodCall(..))
    }

    /// Returns the index, or the method's arguments.
    pub(super) fn arguments(&mut self) -> &mut [Expr] {
        match &mut self.expr {
            Expr::MethodCall(call, _) => &mut call.args,
            Expr::Property(..) => &mut [],
            index => std::slice::from_mut(index),
        }
    }
}

/// Returns the expression at which a chain starts, and the links that follow. Any other expression has no links.
pub(super) fn split(chain: &Expr) -> (Expr, Vec<Link>) {
    let (Expr::Dot(first, ..) | Expr::Index(first, ..)) = chain else { return (chain.clone(), Vec::new()) };
    let mut links = Vec::new();
    let mut parent = chain;
    while let Expr::Dot(parts, flags, position) | Expr::Index(parts, flags, position) = parent {
        let is_index = matches!(parent, Expr::Index(..));
        let link = |expr: &Expr| Link {
            expr: expr.clone(),
            is_index,
            is_optional: flags.contains(ASTFlags::NEGATED),
            position: *position,
        };
        match &parts.rhs {
            // Rhai marks the last index with `BREAK`, which tells `a[b.c]` from `a[b].c`.
            Expr::Dot(next, ..) | Expr::Index(next, ..) if !flags.contains(ASTFlags::BREAK) => {
                links.push(link(&next.lhs));
                parent = &parts.rhs;
            }
            last => {
                links.push(link(last));
                break;
            }
        }
    }
    (first.lhs.clone(), links)
}

pub(super) fn join(root: &Expr, links: &[Link]) -> Expr {
    let Some((link, rest)) = links.split_first() else { return root.clone() };
    let parts = Box::new(BinaryExpr { lhs: root.clone(), rhs: join(&link.expr, rest) });
    let mut flags = ASTFlags::empty();
    flags.set(ASTFlags::NEGATED, link.is_optional);
    flags.set(ASTFlags::BREAK, link.is_index && rest.is_empty());
    if link.is_index {
        Expr::Index(parts, flags, link.position)
    } else {
        Expr::Dot(parts, flags, link.position)
    }
}
