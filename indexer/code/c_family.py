"""The rules for C, C++, Java and C#, where a type and not a keyword starts most declarations."""

from indexer.code.patterns import ANGLES, CHARACTER, END, NAME, REST, SLASH_COMMENT, STRING, WORD
from indexer.code.rules import Holds, Kind, LineRule, RuleTable, Trust

STATEMENT = (
    r"(?:return|else|new|throws?|case|delete|goto|await|yield|if|for|while|do|switch|catch|using|import|package"
    r"|assert|friend|co_\w+|and|or|not|extends|implements|typedef|namespace|operator|sizeof)\b"
)
_ARGUMENTS = r"\((?:[^()\n]++|\([^()\n]*+\))*\)"
# template <typename T>, @Nullable or [[nodiscard]]
_PREFIX = rf"(?:template ?<.*?> ?)?(?>(?:@(?!interface)[\w.]++(?:{_ARGUMENTS})? |\[\[[^\]\n]*+\]\] )*)"
# std::vector<int>::iterator, Map.Entry<K, V>[], or the <T> before the type of a Java method
_TYPE_WORD = rf"(?>(?:::)?(?:{WORD}|(?=<))(?:(?:::|\.)(?!operator\b)\w++| ?{ANGLES}|\[\]|\.\.\.)*)"
# `static const Map<int, T>& `: each word that another follows
_TYPE = rf'(?:extern "C" )?(?>(?:(?!{STATEMENT}){_TYPE_WORD}(?:[ \t*&]++|(?<=>))(?=[\w<]|::))+)'
# What tells `void turn(int steps)` from `Gear gear(3)`.
_PARAMETER_TYPE = r"(?!new )[A-Za-z_:][\w:.]*+(?:<.*>[\w:]*+)?[\[\].]*+"
_TYPED_PARAMETER = rf" ?(?:void\b|\.\.\.|@|{_PARAMETER_TYPE}(?:[*&]++ ?| [*&]*+)[\w,)])"
_FLAT_ANGLES = r"(?:<[^<>\n]*+>)?"
_OWNER = rf"(?P<owner>(?>(?:\w++{_FLAT_ANGLES}::)*))"
# static const int Gear::teeth
_TYPED_NAME = rf"{_PREFIX}{_TYPE}{_OWNER}(?!operator\b){NAME}"
_BEFORE_PARAMETERS = rf"(?=[^(\n]*+\(){_TYPED_NAME}{_FLAT_ANGLES} ?\("
_TYPE_MODIFIERS = (
    r"(?:(?:public|protected|private|internal|static|final|abstract|(?:non-)?sealed|partial|typedef) )*"
)
# The API in `class API Gear`
_EXPORT_WORD = rf"(?:[A-Z][A-Z0-9_]++|alignas|__attribute__)(?:{_ARGUMENTS})?"
_EXPORT_MACRO = rf"(?:{_EXPORT_WORD} (?!final|extends|implements)(?=\w))?"
_AFTER_TYPE_NAME = rf"(?:{ANGLES})? *+(?:\{{|:(?!:)|final|extends|implements|permits|{END})"
# [3], [[maybe_unused]] or GUARDED_BY(mutex)
_VARIABLE_SUFFIX = rf"\[[^\]\n]*+\]| \[\[\w++\]\]| [A-Z_]++{_ARGUMENTS}"
_AFTER_VARIABLE = rf"(?:{_VARIABLE_SUFFIX})* *+(?:: ?\d+ *)?(?:=(?!=)|;|\{{|,(?=.*;))"
_MEMBER_WORD = r"(?=(?:@\w++ )*(?:static|constexpr|extern|public|protected|private) )"
_NOT_FORWARD = r"(?!(?:class|struct|union|enum|enum class) (?:[A-Z_]++ (?=[A-Z]))?[\w:]++;)"
_INCLUDE_GUARD = rf"\w*_(?:H|HH|HPP|INCLUDED)_*{END}"

_C_TYPES = (
    # class API Gear : public Part {
    LineRule(
        Kind.CLASS,
        rf"{_PREFIX}{_TYPE_MODIFIERS}(?:class|struct|union|@?interface|record(?= \w+[(<])) {_EXPORT_MACRO}"
        rf"{_OWNER}{NAME}(?:{_AFTER_TYPE_NAME}|\(|<[^>\n]*$)",
        Holds.MEMBERS,
    ),
    # enum class Side : int { kLeft, kRight };
    LineRule(
        Kind.ENUM,
        rf"{_PREFIX}{_TYPE_MODIFIERS}enum\b(?: class| struct)? ?{NAME}?"
        rf"(?: ?: ?[\w: ]++| implements [^{{\n]++)? *+(?:\{{{REST}|{END})",
        Holds.LIST,
    ),
)
_C_FUNCTIONS = (
    # explicit Gear(int teeth)
    LineRule(Kind.CONSTRUCTOR, rf"(?:public|protected|private|explicit) {NAME} ?\("),
    # void Gear::turn(int steps) {
    LineRule(Kind.FUNCTION, rf"{_BEFORE_PARAMETERS}(?:{_TYPED_PARAMETER}|\))"),
    # The same with its parameters on the next line, or without their names.
    LineRule(
        Kind.FUNCTION,
        rf"{_BEFORE_PARAMETERS}(?:{END}|[A-Z][a-z]|u?int|bool|char|size_t|double|float)",
        trust=Trust.LIKELY,
    ),
    # turn(int steps), with its type on the line above
    LineRule(
        Kind.FUNCTION,
        rf"(?=[\w:<>]++\()(?![A-Z0-9_]++\(|{STATEMENT}){_OWNER}{NAME}\({_TYPED_PARAMETER}",
        trust=Trust.LIKELY,
    ),
    # Gear() = default;
    LineRule(Kind.CONSTRUCTOR, rf"{_OWNER}(?P<name>[A-Z]\w*+) ?\(", trust=Trust.DOUBTFUL),
)
# static const int kGears = 5;
_C_MEMBER = LineRule(
    Kind.VARIABLE, rf"{_MEMBER_WORD}{_TYPED_NAME}(?={_AFTER_VARIABLE}|(?<=[A-Z]){END}){REST}"
)
# int teeth = 12; but indented by more than 8, one with a value is far more often a local.
_SHALLOW_OR_BARE = r"(?<![ \t]{9})|(?![^;\n]*=)"
_C_VARIABLE = LineRule(
    Kind.VARIABLE,
    rf"(?:{_SHALLOW_OR_BARE}){_NOT_FORWARD}(?!auto\b){_TYPED_NAME}(?={_AFTER_VARIABLE}){REST}",
    trust=Trust.DOUBTFUL,
    deepest=16,
)
_C_RULES = (
    # #define GEARS 5
    LineRule(Kind.MACRO, rf"#[ \t]*define[ \t]+(?!{_INCLUDE_GUARD}){NAME}"),
    # namespace widgets::detail {
    LineRule(Kind.NAMESPACE, rf"(?:inline )?namespace\b ?{_OWNER}{NAME}? *(?:\{{|{END})", Holds.SIBLINGS),
    LineRule(None, r'extern "C" *\{', Holds.SIBLINGS),
    # typedef enum { LEFT, RIGHT } Side;
    LineRule(Kind.ENUM, rf"typedef enum ?\{{(?P<list>[^}}\n]*+)\}} ?{NAME};"),
    *_C_TYPES,
    # typedef struct {
    LineRule(Kind.CLASS, rf"(?:typedef )?(?:struct|union) *(?:\{{|{END})", Holds.MEMBERS),
    # using Gears = std::vector<Gear>;
    LineRule(Kind.TYPE, rf"{_PREFIX}using {NAME} *=", trust=Trust.LIKELY),
    # typedef void (*Turn)(int);
    LineRule(Kind.TYPE, rf"typedef [^(<\n]*+\((?:\w+ )?\* ?{NAME}\)"),
    # typedef int Ratio;
    LineRule(Kind.TYPE, rf"typedef .*?[ *&>]{NAME}(?:\[\w*\]|{_ARGUMENTS})?;"),
    # } Gear;
    LineRule(Kind.TYPE, rf"\}} *{NAME};", trust=Trust.DOUBTFUL),
    *_C_FUNCTIONS,
    _C_MEMBER,
    # An enumerator whose enum is out of sight: kReverse = 1,
    LineRule(Kind.CONSTANT, rf"(?P<name>k[A-Z]\w*+|[A-Z][A-Z0-9_]++) = [-\w<|() ]++,{END}"),
    # void (*turn)(int);
    LineRule(Kind.VARIABLE, rf"[\w *]++\(\*{NAME}\) ?\(", trust=Trust.DOUBTFUL, deepest=8),
)
_COMMON_STATEMENT = r"(?:return|if|for|else|while|case)\b|\w++(?:\.|->)|auto \w++ =|\}(?! ?\w++;)|[<\"]|#in"
_C_CALL = r"(?!.*\b(?:class|struct|union|enum|namespace)\b).*\("
# int teeth_ = 12; by custom, no local ends in an underscore
_PRIVATE_FIELD = LineRule(Kind.VARIABLE, rf"(?=.*_[;{{ ]){_TYPED_NAME}(?<=_)(?={_AFTER_VARIABLE}){REST}")
C = RuleTable(*_C_RULES, _PRIVATE_FIELD, _C_VARIABLE, code_heading=_C_CALL, statement=_COMMON_STATEMENT)
JAVA = RuleTable(
    LineRule(None, r"namespace ", Holds.SIBLINGS),
    *_C_TYPES,
    # A constant whose enum is out of sight: REVERSE(-1),
    LineRule(Kind.CONSTANT, rf"(?P<name>[A-Z][A-Z0-9_]++){_ARGUMENTS}[,;]{END}"),
    # Gear(int teeth) {
    LineRule(Kind.CONSTRUCTOR, rf"(?P<name>[A-Z]\w*+)\({_TYPED_PARAMETER}"),
    *_C_FUNCTIONS,
    _C_MEMBER,
    _C_VARIABLE,
)
# kLeft = 1, kRight,
ENUMERATORS = RuleTable(LineRule(Kind.CONSTANT, rf"{_PREFIX}(?={WORD} *+(?:[,;=({{}}]|{END})){REST}"))
C_PROSE = rf'R"(?P<mark>\w*)\((?s:.*?)(?:\)(?P=mark)"|\Z)|{SLASH_COMMENT}|{STRING}|{CHARACTER}'
