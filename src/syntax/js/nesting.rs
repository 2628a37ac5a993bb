//! Stops the parser before nesting can overflow a stack, in it or in any pass after it.

use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

/// The stack of every thread that parses. Only the part that is used costs memory.
pub const STACK_BYTES: usize = 256 << 20;

pub const MAX_BRACKETS: usize = 4_000;

/// Chains such as `a+b+c` and `a.b.c` make a deep tree with no brackets. This bounds the tokens in those still open.
pub const MAX_CHAIN: u32 = 100_000;

/// The parser takes quadratic time over a run of `else if`.
pub const MAX_ELSE_IFS: u32 = 10_000;

/// Bounds what is left: `!!!a`, `a?b:c?…` and other forms that the parser descends into.
const MAX_PARSER_STACK: usize = STACK_BYTES / 4;

/// A lexer that reports the end of the input once a limit is passed.
#[derive(Clone)]
pub struct Guarded<'a> {
    lexer: Lexer<'a>,
    /// `chain` and `else_ifs` as they were at each open bracket.
    brackets: Vec<(u32, u32)>,
    chain: u32,
    else_ifs: u32,
    previous: Token,
    stack_base: usize,
    pub exceeded_at: Option<Span>,
}

impl<'a> Guarded<'a> {
    pub fn new(lexer: Lexer<'a>) -> Self {
        let stack_base = stack_position();
        Self { lexer, brackets: Vec::new(), chain: 0, else_ifs: 0, previous: Token::Eof, stack_base, exceeded_at: None }
    }

    #[inline(always)]
    fn count(&mut self, mut next: TokenAndSpan) -> TokenAndSpan {
        self.chain += 1;
        match next.token {
            Token::LParen | Token::LBrace | Token::LBracket | Token::TemplateHead => self.open_bracket(),
            Token::RParen | Token::RBrace | Token::RBracket => {
                (self.chain, self.else_ifs) = self.brackets.pop().unwrap_or_default()
            }
            Token::Comma | Token::Semi => self.end_chain(),
            Token::If => {
                self.else_ifs = if self.previous == Token::Else { self.else_ifs + 1 } else { 0 };
                self.end_chain();
            }
            // A word on the line after a complete operand, or after `}`, begins a new statement or member.
            word if is_plain_word(word)
                && ends_operand(self.previous)
                && (next.had_line_break || self.previous == Token::RBrace) =>
            {
                self.end_chain()
            }
            _ => {}
        }
        self.previous = next.token;
        if self.chain > MAX_CHAIN
            || self.else_ifs > MAX_ELSE_IFS
            || self.brackets.len() > MAX_BRACKETS
            || self.stack_base.abs_diff(stack_position()) > MAX_PARSER_STACK
            || self.exceeded_at.is_some()
        {
            self.exceeded_at.get_or_insert(next.span);
            next.token = Token::Eof;
        }
        next
    }

    fn end_chain(&mut self) {
        self.chain = self.brackets.last().map_or(0, |(chain, _)| *chain);
    }

    fn open_bracket(&mut self) {
        self.brackets.push((self.chain, self.else_ifs));
    }
}

/// A name or keyword that is not a binary operator.
fn is_plain_word(token: Token) -> bool {
    token.is_word() && !matches!(token, Token::In | Token::InstanceOf)
}

fn ends_operand(token: Token) -> bool {
    use Token::{BigInt, MinusMinus, NoSubstitutionTemplateLiteral, Num, PlusPlus, RBrace, RBracket, RParen, Str};
    is_plain_word(token)
        || matches!(
            token,
            RBrace | RParen | RBracket | Num | BigInt | Str | NoSubstitutionTemplateLiteral | PlusPlus | MinusMinus
        )
}

#[inline(always)]
fn stack_position() -> usize {
    let local = 0u8;
    std::ptr::from_ref(&local).addr()
}

macro_rules! forward {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {
        $(#[inline(always)]
        fn $name(&self $(, $argument: $type)*) $(-> $result)? { Tokens::$name(&self.lexer $(, $argument)*) })*
    };
    ($(fn $name:ident(&mut self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {
        $(#[inline(always)]
        fn $name(&mut self $(, $argument: $type)*) $(-> $result)? { Tokens::$name(&mut self.lexer $(, $argument)*) })*
    };
}

impl<'a> Tokens for Guarded<'a> {
    type Checkpoint = <Lexer<'a> as Tokens>::Checkpoint;

    fn first_token(&mut self) -> TokenAndSpan {
        let first = self.lexer.first_token();
        self.count(first)
    }

    #[inline(always)]
    fn next_token(&mut self) -> TokenAndSpan {
        let next = self.lexer.next_token();
        self.count(next)
    }

    fn rescan_template_token(&mut self, start: BytePos, start_with_back_tick: bool) -> TokenAndSpan {
        let next = self.lexer.rescan_template_token(start, start_with_back_tick);
        // The `}` before a middle part was counted as the end of the template. Its parts are a list, not a chain.
        if next.token == Token::TemplateMiddle {
            self.open_bracket();
        }
        next
    }

    forward! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn checkpoint_save(&self) -> Self::Checkpoint;
        fn read_string(&self, span: Span) -> &str;
        fn read_atom(&self, span: Span) -> swc_atoms::Atom;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn token_flags(&self) -> TokenFlags;
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
    }

    forward! {
        fn set_ctx(&mut self, ctx: Context);
        fn ctx_mut(&mut self) -> &mut Context;
        fn checkpoint_load(&mut self, checkpoint: Self::Checkpoint);
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags));
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
        fn scan_jsx_token(&mut self) -> TokenAndSpan;
        fn scan_jsx_open_el_terminal_token(&mut self) -> TokenAndSpan;
        fn rescan_jsx_open_el_terminal_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_jsx_token(&mut self, reset: BytePos) -> TokenAndSpan;
        fn rescan_type_gt(&mut self, span: Span) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan;
        fn scan_jsx_attribute_value(&mut self) -> TokenAndSpan;
    }
}
