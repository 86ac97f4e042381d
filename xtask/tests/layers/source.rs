//! Reads one source file for what it imports and for the words in its code.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module's path from the crate's root, such as `["hosts", "claude", "tools"]`.
pub type ModulePath = Vec<String>;

/// One file, less its comments and its tests.
pub struct Source {
    /// From `xtask/src`.
    pub file: String,
    pub module: ModulePath,
    /// Every path that it names, from the crate's root.
    pub imports: Vec<ModulePath>,
    /// Those of its paths that it only hands on, with `pub use`.
    pub exports: Vec<ModulePath>,
    /// Its identifiers and literals.
    pub words: Vec<String>,
}

impl Source {
    pub fn parse(file: &str, text: &str) -> Self {
        let module = file.trim_end_matches(".rs").split('/');
        let mut source = Self {
            file: file.into(),
            module: (module.filter(|name| !matches!(*name, "mod" | "lib")))
                .map(Into::into)
                .collect(),
            imports: Vec::new(),
            exports: Vec::new(),
            words: Vec::new(),
        };
        source.scan(text.parse().expect(file));
        source
    }

    fn scan(&mut self, stream: TokenStream) {
        let tokens = without_attributes(stream);
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let mut end = at + 1;
            match token {
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Ident(_) if is_separator(&tokens[end..]) => {
                    let is_export =
                        at >= 2 && is(&tokens[at - 2], "pub") && is(&tokens[at - 1], "use");
                    let (paths, length) = paths(&tokens[at..]);
                    for path in paths {
                        self.words.extend(path.iter().cloned());
                        let path = self.resolve(&path);
                        match is_export {
                            true => self.exports.push(path),
                            false => self.imports.push(path),
                        }
                    }
                    end = at + length;
                }
                TokenTree::Punct(_) => {}
                word => self.words.push(word.to_string()),
            }
            at = end;
        }
    }

    /// A path of another crate comes out as one under this module, where it matches no file.
    fn resolve(&self, path: &[String]) -> ModulePath {
        let mut whole = self.module.clone();
        for name in path {
            match name.as_str() {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                "self" => {}
                _ => whole.push(name.clone()),
            }
        }
        whole
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string().as_str() == text
}

fn is_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [one, two, ..] if is(one, ":") && is(two, ":"))
}

/// The paths that start at the first token, with braces expanded, and how many tokens they take.
fn paths(tokens: &[TokenTree]) -> (Vec<ModulePath>, usize) {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] if is_separator(rest) => {
            let (mut all, length) = paths(&rest[2..]);
            all.iter_mut()
                .for_each(|path| path.insert(0, name.to_string()));
            (all, length + 3)
        }
        [TokenTree::Ident(name), ..] => (vec![vec![name.to_string()]], 1),
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<TokenTree> = group.stream().into_iter().collect();
            let items = inner
                .split(|token| is(token, ","))
                .filter(|item| !item.is_empty());
            (items.flat_map(|item| paths(item).0).collect(), 1)
        }
        _ => (vec![Vec::new()], 0),
    }
}

/// Drops doc comments, and every item that is marked `#[cfg(test)]`.
fn without_attributes(stream: TokenStream) -> Vec<TokenTree> {
    let (mut kept, mut in_test_item) = (Vec::new(), false);
    for token in stream {
        let group = match &token {
            TokenTree::Group(group) => Some((group.delimiter(), group.stream())),
            _ => None,
        };
        match group {
            Some((Delimiter::Brace, _)) if in_test_item => in_test_item = false,
            _ if in_test_item => in_test_item = !is(&token, ";"),
            Some((Delimiter::Bracket, inner)) => match inner.to_string().replace(' ', "") {
                text if text == "cfg(test)" => in_test_item = true,
                text if text.starts_with("doc=") => {}
                _ => kept.push(token),
            },
            _ => kept.push(token),
        }
    }
    kept
}
