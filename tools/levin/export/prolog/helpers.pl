% The built-ins for which SWI-Prolog has no predicate. Exports take those that they use. Each gives
% at most one answer, and none where levin fails. The tables of code points come from unicode.cc.

% Text may be given as a string; within the programs it is a list of characters.
strings_as_chars(Given, Value) :-
    (   string(Given)
    ->  string_chars(Given, Value)
    ;   compound(Given)
    ->  compound_name_arguments(Given, Name, Parts),
        maplist(strings_as_chars, Parts, Values),
        compound_name_arguments(Value, Name, Values)
    ;   Value = Given
    ).

no_result(_) :-
    fail.

lesser(X, Y, Z) :-
    (   Y @< X
    ->  Z = Y
    ;   Z = X
    ).

greater(X, Y, Z) :-
    (   X @< Y
    ->  Z = Y
    ;   Z = X
    ).

quotient(N, M, K) :-
    M =\= 0,
    K is N div M.

modulo(N, M, K) :-
    M =\= 0,
    K is N mod M.

raised(N, M, K) :-
    M >= 0,
    K is N ^ M.

prime(N) :-
    N > 1,
    nth_integer_root_and_remainder(2, N, Root, _),
    \+ ( between(2, Root, M), N mod M =:= 0 ).

perfect_square(N) :-
    N >= 0,
    nth_integer_root_and_remainder(2, N, _, Rest),
    Rest =:= 0.

product_list(Ns, Product) :-
    foldl(times, Ns, 1, Product).

times(N, M, K) :-
    K is N * M.

numbers_below(N, Ns) :-
    Last is N - 1,
    from_to(0, Last, Ns).

from_to(First, Last, Ns) :-
    findall(N, between(First, Last, N), Ns).

all_but_last([X|Xs], Ys) :-
    (   Xs == []
    ->  Ys = []
    ;   Ys = [X|Zs],
        all_but_last(Xs, Zs)
    ).

item_at(I, Xs, X) :-
    I >= 0,
    split_at(I, Xs, _, [X|_]).

% Front has the first N items, or as many as there are.
split_at(N, Xs, Front, Back) :-
    (   N > 0,
        Xs = [X|Rest]
    ->  Front = [X|Others],
        M is N - 1,
        split_at(M, Rest, Others, Back)
    ;   Front = [],
        Back = Xs
    ).

split_from_end(N, Xs, Front, Back) :-
    length(Xs, Length),
    M is Length - N,
    split_at(M, Xs, Front, Back).

insert_at(I, X, Xs, Ys) :-
    I >= 0,
    split_at(I, Xs, Front, Back),
    append(Front, [X|Back], Ys).

% Puts Items in place of item I, if there is one.
splice_at(I, Items, Xs, Ys) :-
    I >= 0,
    (   split_at(I, Xs, Front, [_|Back])
    ->  append([Front, Items, Back], Ys)
    ;   Ys = Xs
    ).

every_nth(N, Xs, Ys) :-
    N > 0,
    (   Xs = [X|_]
    ->  Ys = [X|Zs],
        split_at(N, Xs, _, Rest),
        every_nth(N, Rest, Zs)
    ;   Ys = []
    ).

rotate_right(N, Xs, Ys) :-
    length(Xs, Length),
    M is N mod max(Length, 1),
    split_from_end(M, Xs, Front, Back),
    append(Back, Front, Ys).

copies(N, X, Xs) :-
    findall(X, between(1, N, _), Xs).

join_with(Separator, Parts, Xs) :-
    (   Parts = [First|Others]
    ->  maplist(append(Separator), Others, Rest),
        append([First|Rest], Xs)
    ;   Xs = []
    ).

pair_of(X, Y, [X, Y]).

occurrences(X, Xs, N) :-
    include(==(X), Xs, Ys),
    length(Ys, N).

without_first(X, Xs, Ys) :-
    (   selectchk(X, Xs, Rest)
    ->  Ys = Rest
    ;   Ys = Xs
    ).

runs([], []).
runs([X|Xs], [[X|Same]|Runs]) :-
    span(equals(X), Xs, Same, Rest),
    runs(Rest, Runs).

equals(X, Y, Truth) :-
    (   X == Y
    ->  Truth = true
    ;   Truth = false
    ).

% Before and After are what surrounds the first Part in Xs.
around(Part, Xs, Before, After) :-
    append(Before, Rest, Xs),
    append(Part, After, Rest),
    !.

place_of(Part, Xs, I) :-
    around(Part, Xs, Before, _),
    length(Before, I).

split_on(Separator, Xs, Parts) :-
    Separator \== [],
    (   around(Separator, Xs, Before, After)
    ->  Parts = [Before|Rest],
        split_on(Separator, After, Rest)
    ;   Parts = [Xs]
    ).

replace_all(Old, New, Xs, Ys) :-
    split_on(Old, Xs, Parts),
    join_with(New, Parts, Ys).

% Unlike include/3, this fails if P does.
keep_if(P, Xs, Ys) :-
    (   Xs = [X|Rest]
    ->  call(P, X, Truth),
        (   Truth == true
        ->  Ys = [X|Zs]
        ;   Ys = Zs
        ),
        keep_if(P, Rest, Zs)
    ;   Ys = []
    ).

fold_right(F, Start, Xs, Result) :-
    reverse(Xs, Ys),
    foldl(F, Ys, Start, Result).

fold_left(F, Start, Xs, Result) :-
    (   Xs = [X|Rest]
    ->  call(F, Start, X, Next),
        fold_left(F, Next, Rest, Result)
    ;   Result = Start
    ).

running_totals(F, Xs, Ys) :-
    (   Xs = [X, Y|Rest]
    ->  call(F, X, Y, Total),
        Ys = [X|Zs],
        running_totals(F, [Total|Rest], Zs)
    ;   Ys = Xs
    ).

zip_with(F, Xs, Ys, Zs) :-
    (   Xs = [X|XRest],
        Ys = [Y|YRest]
    ->  call(F, X, Y, Z),
        Zs = [Z|ZRest],
        zip_with(F, XRest, YRest, ZRest)
    ;   Zs = []
    ).

concat_map(F, Xs, Ys) :-
    maplist(F, Xs, Parts),
    append(Parts, Ys).

% Front has the items before the first for which P does not hold.
span(P, Xs, Front, Back) :-
    (   Xs = [X|Rest]
    ->  call(P, X, Truth),
        (   Truth == true
        ->  Front = [X|Others],
            span(P, Rest, Others, Back)
        ;   Front = [],
            Back = Xs
        )
    ;   Front = [],
        Back = []
    ).

holds_for_all(P, Xs, Truth) :-
    span(P, Xs, _, Rest),
    equals(Rest, [], Truth).

holds_for_any(P, Xs, Truth) :-
    (   Xs = [X|Rest]
    ->  call(P, X, First),
        (   First == true
        ->  Truth = true
        ;   holds_for_any(P, Rest, Truth)
        )
    ;   Truth = false
    ).

sort_by(F, Xs, Ys) :-
    map_list_to_pairs(F, Xs, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Ys).

unfold(Done, Item, Next, Seed, Xs) :-
    call(Done, Seed, Truth),
    (   Truth == true
    ->  Xs = []
    ;   call(Item, Seed, X),
        call(Next, Seed, Following),
        Xs = [X|Rest],
        unfold(Done, Item, Next, Following, Rest)
    ).

until(Done, Next, State, Result) :-
    call(Done, State, Truth),
    (   Truth == true
    ->  Result = State
    ;   call(Next, State, Following),
        until(Done, Next, Following, Result)
    ).

recurse(F, X, Result) :-
    call(F, recurse(F), X, Result).

recurse(F, X, Y, Result) :-
    call(F, recurse(F), X, Y, Result).

paranat(F, N, Start, Result) :-
    N >= 0,
    numbers_below(N, Ns),
    foldl(F, Ns, Start, Result).

recur(F, Xs, N, X) :-
    length(Xs, I),
    (   N < I
    ->  item_at(N, Xs, X)
    ;   call(F, I, Xs, Next),
        append(Xs, [Next], Longer),
        recur(F, Longer, N, X)
    ).

nth_where(P, From, N, Number) :-
    N >= 0,
    call(P, From, Truth),
    (   Truth == true
    ->  Left is N - 1
    ;   Left = N
    ),
    (   Left < 0
    ->  Number = From
    ;   Next is From + 1,
        nth_where(P, Next, Left, Number)
    ).

rewrite(P, F, N, Xs, Ys) :-
    N > 0,
    split_at(N, Xs, Run, After),
    (   length(Run, N)
    ->  call(P, Run, Truth),
        (   Truth == true
        ->  call(F, Run, Part),
            Rest = After
        ;   split_at(1, Xs, Part, Rest)
        ),
        rewrite(P, F, N, Rest, Later),
        append(Part, Later, Ys)
    ;   Ys = Xs
    ).

paralist(F, Xs, Start, Result) :-
    (   Xs = [X|Rest]
    ->  paralist(F, Rest, Start, Total),
        call(F, X, Rest, Total, Result)
    ;   Result = Start
    ).

analist(F, Xs, Ys) :-
    call(F, Xs, Zs),
    (   Zs = [Z|Rest]
    ->  Ys = [Z|Others],
        analist(F, Rest, Others)
    ;   Ys = []
    ).

upper_case(Text, Upper) :-
    upper_shifts(Shifts),
    upper_expansions(Expansions),
    concat_map(change_case(Shifts, Expansions), Text, Upper).

lower_case(Text, Lower) :-
    lower_shifts(Shifts),
    lower_expansions(Expansions),
    final_sigmas(Text, [], Marked),
    concat_map(change_case(Shifts, Expansions), Marked, Lower).

% A Greek capital sigma at the end of a word has a small form of its own.
final_sigmas([], _, []).
final_sigmas([C|After], Before, [D|Rest]) :-
    (   C == '\x3A3\',
        starts_cased(Before),
        \+ starts_cased(After)
    ->  D = '\x3C2\'
    ;   D = C
    ),
    final_sigmas(After, [C|Before], Rest).

starts_cased([C|Rest]) :-
    (   in_ranges(case_ignorable_ranges, C)
    ->  starts_cased(Rest)
    ;   in_ranges(cased_ranges, C)
    ).

change_case(Shifts, Expansions, C, Chars) :-
    char_code(C, Code),
    (   first_range(Shifts, Code, shift(First, _, Step, By)),
        (Code - First) mod Step =:= 0
    ->  Changed is Code + By,
        Codes = [Changed]
    ;   memberchk(Code-Several, Expansions)
    ->  Codes = Several
    ;   Codes = [Code]
    ),
    maplist(char_code, Chars, Codes).

% The ranges are in order, and the first two arguments of each are its ends.
first_range([Next|Ranges], Code, Range) :-
    arg(2, Next, Last),
    (   Code > Last
    ->  first_range(Ranges, Code, Range)
    ;   arg(1, Next, First),
        Code >= First,
        Range = Next
    ).

in_ranges(Table, C) :-
    call(Table, Ranges),
    char_code(C, Code),
    first_range(Ranges, Code, _).

capitalized(Text, Result) :-
    split_at(1, Text, First, Rest),
    upper_case(First, Upper),
    lower_case(Rest, Lower),
    append(Upper, Lower, Result).

skip_blanks(Text, Rest) :-
    (   Text = [C|Others],
        in_ranges(blank_ranges, C)
    ->  skip_blanks(Others, Rest)
    ;   Rest = Text
    ).

trimmed(Text, Result) :-
    skip_blanks(Text, Rest),
    reverse(Rest, Backwards),
    skip_blanks(Backwards, Kept),
    reverse(Kept, Result).

words_of(Text, Words) :-
    skip_blanks(Text, Start),
    (   Start == []
    ->  Words = []
    ;   span(is_not_blank, Start, Word, Rest),
        Words = [Word|Others],
        words_of(Rest, Others)
    ).

is_not_blank(C, Truth) :-
    (   in_ranges(blank_ranges, C)
    ->  Truth = false
    ;   Truth = true
    ).

in_decimal(N, Text) :-
    number_chars(N, Chars),
    Text = Chars.

parse_integer(Text, N) :-
    (   Text = [-|Digits]
    ->  true
    ;   Digits = Text
    ),
    Digits \== [],
    forall(member(C, Digits), ( C @>= '0', C @=< '9' )),
    number_chars(N, Text).

integers_in(Text, Ns) :-
    span(is_digit_or_not(false), Text, _, Start),
    (   Start == []
    ->  Ns = []
    ;   span(is_digit_or_not(true), Start, Digits, Rest),
        number_chars(N, Digits),
        Ns = [N|Others],
        integers_in(Rest, Others)
    ).

is_digit_or_not(Wanted, C, Truth) :-
    (   C @>= '0',
        C @=< '9'
    ->  Truth = Wanted
    ;   Wanted == true
    ->  Truth = false
    ;   Truth = true
    ).

character(Code, C) :-
    between(0, 0x10FFFF, Code),
    \+ between(0xD800, 0xDFFF, Code),
    char_code(C, Code).

least_by(F, Xs, X) :-
    sort_by(F, Xs, [First|_]),
    X = First.

greatest_by(F, Xs, X) :-
    map_list_to_pairs(F, Xs, Pairs),
    sort(1, @>=, Pairs, [_-First|_]),
    X = First.

group_by(F, Xs, Groups) :-
    map_list_to_pairs(F, Xs, Pairs),
    pairs_keys(Pairs, Repeated),
    list_to_set(Repeated, Keys),
    maplist(with_key(Pairs), Keys, Groups).

with_key(Pairs, Key, Xs) :-
    findall(X, member(Key-X, Pairs), Xs).

group_while(P, Xs, Groups) :-
    (   Xs = [X, Y|Rest]
    ->  call(P, X, Y, Truth),
        group_while(P, [Y|Rest], [Next|Others]),
        (   Truth == true
        ->  Groups = [[X|Next]|Others]
        ;   Groups = [[X], Next|Others]
        )
    ;   Xs == []
    ->  Groups = []
    ;   Groups = [Xs]
    ).

look_up(Key, Table, Value) :-
    memberchk([Key, Found], Table),
    Value = Found.

or_default(Otherwise, Optional, X) :-
    (   Optional = some(Content)
    ->  X = Content
    ;   X = Otherwise
    ).

map_some(F, Optional, Result) :-
    (   Optional = some(X)
    ->  call(F, X, Y),
        Result = some(Y)
    ;   Result = null
    ).

present(Optionals, Xs) :-
    findall(X, member(some(X), Optionals), Xs).

first_or_null(Xs, Optional) :-
    (   Xs = [X|_]
    ->  Optional = some(X)
    ;   Optional = null
    ).

% Cases has a value for each constructor with no fields, and a closure for each other.
case_of(Tree, Cases, Result) :-
    Tree =.. [Name|Fields],
    memberchk(Name-Case, Cases),
    (   Fields == []
    ->  Result = Case
    ;   append(Fields, [Result], Arguments),
        Goal =.. [call, Case|Arguments],
        call(Goal)
    ).

% Rounding names an arithmetic function, such as floor.
to_places(Rounding, Places, D, Result) :-
    between(0, 8, Places),
    Whole =.. [Rounding, D * 10 ^ Places],
    Result is Whole rdiv 10 ^ Places.

to_even_places(Places, D, Result) :-
    between(0, 8, Places),
    Scaled is D * 10 ^ Places,
    (   denominator(Scaled) =:= 2
    ->  Whole is 2 * round(Scaled rdiv 2)
    ;   Whole is round(Scaled)
    ),
    Result is Whole rdiv 10 ^ Places.

decimal_quotient(A, B, Result) :-
    B =\= 0,
    to_places(round, 8, A rdiv B, Result).

decimal_text(Places, D, Text) :-
    to_places(round, Places, D, Rounded),
    format(chars(Chars), '~*f', [Places, Rounded]),
    Text = Chars.

parse_decimal(Text, D) :-
    (   around(['.'], Text, Whole, Fraction)
    ->  Fraction = [_|_]
    ;   Whole = Text,
        Fraction = []
    ),
    parse_integer(Whole, _),
    append(Whole, Fraction, Digits),
    parse_integer(Digits, N),
    length(Fraction, Places),
    D is N rdiv 10 ^ Places.

% The start and length of the first match from From on, and of each of its groups.
match_ranges(Pattern, String, From, Options, Ranges) :-
    (   string_length(String, From)
    ->  % The library cannot start at the end.
        format(string(Source), '\\z(?:~s)', [Pattern]),
        \+ memberchk(empty_atstart(false), Options),
        Start = []
    ;   string_chars(Source, Pattern),
        Start = [start(From)|Options]
    ),
    catch(re_compile(Source, Regex, [ucp(true), capture_type(range)]), _, fail),
    re_matchsub(Regex, String, Found, Start),
    dict_pairs(Found, _, Pairs),
    pairs_values(Pairs, Ranges).

range_text(String, Start-Length, Text) :-
    (   Length > 0
    ->  sub_string(String, Start, Length, _, Part),
        string_chars(Part, Text)
    ;   Text = []
    ).

% The texts of the first match's groups, as many as Groups has. One that took no part is empty.
match_groups(Pattern, Text, Groups) :-
    string_chars(String, Text),
    match_ranges(Pattern, String, 0, [], [_|Ranges]),
    maplist(range_text(String), Ranges, Found),
    append(Found, Missing, Groups),
    maplist(=([]), Missing),
    !.

% The text between the matches, and a term match(Text) for what each one, or its group, matched.
between_matches(Pattern, Text, Parts) :-
    string_chars(Source, Pattern),
    catch(re_compile(Source, _, []), _, fail),
    string_chars(String, Text),
    matches_from(Pattern, String, 0, true, Parts).

matches_from(Pattern, String, From, MayBeEmpty, Parts) :-
    (   match_ranges(Pattern, String, From, [empty_atstart(MayBeEmpty)], [Start-Length|Groups])
    ->  last([Start-Length|Groups], Range),
        range_text(String, Range, Matched),
        Gap is Start - From,
        range_text(String, From-Gap, Before),
        Parts = [Before, match(Matched)|Rest],
        Next is Start + Length,
        (   Length > 0
        ->  matches_from(Pattern, String, Next, true, Rest)
        ;   matches_from(Pattern, String, Next, false, Rest)
        )
    ;   sub_string(String, From, _, 0, Last),
        string_chars(Last, After),
        Parts = [After]
    ).

all_matches(Pattern, Text, Matches) :-
    between_matches(Pattern, Text, Parts),
    findall(Match, member(match(Match), Parts), Matches).

has_match(Pattern, Text, Found) :-
    all_matches(Pattern, Text, Matches),
    (   Matches == []
    ->  Found = false
    ;   Found = true
    ).

replace_matches(Pattern, New, Text, Result) :-
    between_matches(Pattern, Text, Parts),
    maplist(replaced_part(New), Parts, Pieces),
    append(Pieces, Result).

replaced_part(New, Part, Piece) :-
    (   Part \= match(_)
    ->  Piece = Part
    ;   append(Before, ['\\', '1'|After], New)
    ->  Part = match(Group),
        append([Before, Group, After], Piece)
    ;   Piece = New
    ).

directive_pattern(Letter, Pattern) :-
    memberchk(Letter-Pattern,
              [ 'Y'-"([0-9]{4})", y-"([0-9]{4}|[0-9]{2}(?!:[0-9]))", m-"([0-9]{1,2})",
                b-"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\c
                   (?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])",
                d-"([0-9]{1,2})(?:st|nd|rd|th)?", j-"([0-9]{1,3})", 'H'-"([0-9]{1,2})",
                'M'-"([0-9]{2})", 'S'-"([0-9]{2})", p-"([ap])\\.?m(?![a-z])"
              ]).

layout_patterns(Layout, Patterns, Letters) :-
    (   Layout == []
    ->  Patterns = ["(?![0-9])"],
        Letters = []
    ;   Layout = ['%', Letter|Rest],
        directive_pattern(Letter, Pattern)
    ->  Patterns = [Pattern|More],
        Letters = [Letter|Others],
        layout_patterns(Rest, More, Others)
    ;   Layout = [' '|Rest]
    ->  Patterns = ["(?!(?<=[0-9])[0-9])\\W{0,3}"|More],
        layout_patterns(Rest, More, Letters)
    ;   Layout = [Char|Rest],
        Patterns = ["\\Q", [Char], "\\E"|More],
        layout_patterns(Rest, More, Letters)
    ).

% What each directive matched, in the first of the layouts that occurs in the text.
layout_fields(Layouts, Usual, Text, Fields) :-
    append(Layouts, ['|'|Usual], All),
    split_on(['|'], All, Choices),
    member([First|Rest], Choices),
    layout_patterns([First|Rest], Patterns, Letters),
    append(["(?i)(?<![0-9])"|Patterns], Pattern),
    same_length(Letters, Groups),
    match_groups(Pattern, Text, Groups),
    !,
    maplist(field_value, Letters, Groups, Fields).

field_value(Letter, Text, Field) :-
    atom_chars(Written, Text),
    downcase_atom(Written, Word),
    (   Letter == b
    ->  once(nth1(Month, [jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec], Word)),
        Field = m-Month
    ;   Letter == p
    ->  Field = p-Word
    ;   atom_number(Word, N),
        (   Letter \== y
        ->  Field = Letter-N
        ;   Text = [_, _]
        ->  Year is 1969 + (N + 31) mod 100,
            Field = 'Y'-Year
        ;   Field = 'Y'-N
        )
    ).

time_fields(Layouts, Text, Fields) :-
    layout_fields(Layouts, "%H:%M:%S %p|%H:%M:%S|%H:%M %p|%H:%M|%H %p", Text, Fields).

% A datetime is the seconds since the start of 1970.
fields_stamp(Given, Stamp) :-
    append(Given, ['Y'-1900, m-1, d-1, j-1, 'H'-0, 'M'-0, 'S'-0, p-none], Fields),
    maplist(given_field(Fields), ['Y', m, d, j, 'H', 'M', 'S', p], [Y, Mo, D, J, Clock, M, S, P]),
    (   P == none
    ->  H = Clock
    ;   between(1, 12, Clock),
        memberchk(P-Noon, [a-0, p-12]),
        H is Clock mod 12 + Noon
    ),
    Day is D + J - 1,
    date_time_stamp(date(Y, Mo, Day, H, M, S, 0, -, -), Real),
    Stamp is integer(Real),
    stamp_date_time(Stamp, date(Y, RealMonth, RealDay, H, M, _, _, _, _), 0),
    Y >= 1000,
    (   J =:= 1
    ->  RealMonth-RealDay == Mo-D
    ;   true
    ).

given_field(Fields, Letter, Value) :-
    memberchk(Letter-Value, Fields).

find_date(Layouts, Text, Stamp) :-
    layout_fields(Layouts, "%Y-%m-%d|%Y/%m/%d|%Y.%m.%d|%d %b %y|%b %d %y|%Y %b %d|%b %Y", Text,
                  Date),
    (   \+ memberchk('H'-_, Date),
        time_fields([], Text, Time)
    ->  append(Time, Date, Fields)
    ;   Fields = Date
    ),
    fields_stamp(Fields, Stamp).

find_time(Layouts, Text, Stamp) :-
    time_fields(Layouts, Text, Fields),
    fields_stamp(Fields, Stamp).

date_field(Letter, Stamp, Value) :-
    stamp_date_time(Stamp, date(Y, Mo, D, H, M, _, _, _, _), 0),
    Weekday is (Stamp div 86400 + 3) mod 7,
    memberchk(Letter-Value, ['Y'-Y, m-Mo, d-D, 'H'-H, 'M'-M, weekday-Weekday]).

directive_text(Letter, Stamp, Text) :-
    stamp_date_time(Stamp, Date, 0),
    Date = date(_, Month, Day, _, _, _, _, _, _),
    (   Letter == q
    ->  Quarter is (Month + 2) // 3,
        number_chars(Quarter, Text)
    ;   Letter == o
    ->  once(member(Day-Ending, [1-st, 2-nd, 3-rd, 21-st, 22-nd, 23-rd, 31-st, _-th])),
        format(chars(Text), '~d~w', [Day, Ending])
    ;   once(sub_atom('YyGmBbVjdAaHIMSpP%', _, 1, _, Letter)),
        atom_concat('%', Letter, Directive),
        format_time(chars(Text), Directive, Date, posix)
    ).

date_text(Format, Stamp, Text) :-
    (   Format == []
    ->  Text = []
    ;   (   Format = ['%', '-', Letter|Rest]
        ->  directive_text(Letter, Stamp, Padded),
            match_groups("^0*(.+)", Padded, [Part])
        ;   Format = ['%'|After]
        ->  After = [Letter|Rest],
            directive_text(Letter, Stamp, Part)
        ;   Format = [Char|Rest],
            Part = [Char]
        ),
        date_text(Rest, Stamp, More),
        append(Part, More, Text)
    ).

floor_minutes(Minutes, Stamp, Result) :-
    Minutes >= 1,
    Result is Stamp - Stamp mod 86400 mod (Minutes * 60).

days_between(From, To, Days) :-
    Days is To div 86400 - From div 86400.

find_number([Thousands, Point], Text, D) :-
    subtract([Thousands, Point], [',', '.', '\'', ' ', '\u00a0'], []),
    format(chars(Pattern),
           "([0-9]+(?:[~w][0-9]{3}(?![0-9]))*|(?<!\\w)(?=[~w][0-9]))\c
            (?:[~w]([0-9]+))?(?:[eE]([-+]?[0-9]{1,2})(?!\\w))?",
           [Thousands, Point, Point]),
    match_groups(Pattern, Text, [Grouped, Fraction, Power]),
    subtract(Grouped, [Thousands], Whole),
    append(['0'|Whole], Fraction, Digits),
    number_chars(N, Digits),
    length(Fraction, Places),
    (   Power == []
    ->  Exponent = 0
    ;   number_chars(Exponent, Power)
    ),
    (   match_groups("^[^0-9]*(?<!\\w)[-\u2212][^\\w\\s]?[0-9]|^\\s*\\(.*\\)\\s*$|[0-9]-\\s*$",
                     Text, [])
    ->  Sign = -1
    ;   Sign = 1
    ),
    Exact is Sign * N * 10 ^ max(Exponent, 0) rdiv 10 ^ (Places - min(Exponent, 0)),
    to_places(round, 8, Exact, D).

padded_left(Filler, Like, Text, Padded) :-
    length(Like, Width),
    length(Text, Length),
    Missing is Width - Length,
    copies(Missing, Filler, Padding),
    append(Padding, Text, Padded).

in_threes(Separator, Digits, Text) :-
    (   append([First|Front], [A, B, C], Digits)
    ->  in_threes(Separator, [First|Front], Grouped),
        append([Grouped, Separator, [A, B, C]], Text)
    ;   Text = Digits
    ).

% As in a spreadsheet, 0 is a digit, # one if needed, and ? one or a blank.
number_text(Format, D, Text) :-
    match_groups("^(?:#([^#0?])##0|(\\?*)(0+))(?:([.,])(0*)(#*)(\\?*))?\\z", Format,
                 [Thousands, Blanks, Zeros, Point, Fixed, Optional, Aligned]),
    append([Fixed, Optional, Aligned], Marks),
    length(Marks, Places),
    decimal_text(Places, D, Plain),
    length(Fixed, Least),
    format(chars(Pattern), "^(-?)([0-9]+)[.]?([0-9]{~d}[0-9]*?)(0*)$", [Least]),
    match_groups(Pattern, Plain, [Sign, Digits, Fraction, Dropped]),
    padded_left('0', Zeros, Digits, Whole),
    in_threes(Thousands, Whole, Grouped),
    append(Sign, Grouped, Signed),
    append(Blanks, Zeros, Width),
    padded_left(' ', Width, Signed, Front),
    (   Aligned \== []
    ->  padded_left(' ', Dropped, [], Gap),
        append([Front, Point, Fraction, Gap], Text)
    ;   Fraction \== []
    ->  append([Front, Point, Fraction], Text)
    ;   Text = Front
    ).

to_multiple(Rounding, Step, D, Result) :-
    Step > 0,
    Whole =.. [Rounding, D rdiv Step],
    Result is Whole * Step.
