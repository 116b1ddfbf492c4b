# The endings of Spanish verbs, by the features that Universal Dependencies gives them. docs/analysis.md has the format.
# An affix's capitals are what it expresses: Tense, Aspect, Mood, Person, Number, Gender, and Verb form.
# Aspect counts only in the two past tenses, which it tells apart. A theme vowel goes with the affix after it.
partsOfSpeech: [VERB, AUX]
classes:
  ar: [ar, arse]
  er: [er, erse]
  ir: [ir, ír, irse, írse]
paradigms:
  # Infinitive
  VerbForm=Inf:
    any: ["ar:V", "er:V", "ir:V"]
  # Gerund
  VerbForm=Ger:
    any: ["ando:V", "iendo:V", "iendo:V"]
  # Participle
  VerbForm=Part:
    Gender=Fem|Number=Plur: ["ada:VG s:N", "ida:VG s:N", "ida:VG s:N"]
    Gender=Fem: ["ada:VGN", "ida:VGN", "ida:VGN"]
    Number=Plur: ["ado:VG s:N", "ido:VG s:N", "ido:VG s:N"]
    any: ["ado:VGN", "ido:VGN", "ido:VGN"]
  # Present
  Mood=Ind|Tense=Pres:
    Person=1|Number=Sing: ["o:TMPN", "o:TMPN", "o:TMPN"]
    Person=2|Number=Sing: ["a:TM s:PN", "e:TM s:PN", "e:TM s:PN"]
    Person=3|Number=Sing: ["a:TMPN", "e:TMPN", "e:TMPN"]
    Person=1|Number=Plur: ["a:TM mos:PN", "e:TM mos:PN", "i:TM mos:PN"]
    Person=2|Number=Plur: ["á:TM is:PN", "é:TM is:PN", "ís:TMPN"]
    Person=3|Number=Plur: ["a:TM n:PN", "e:TM n:PN", "e:TM n:PN"]
  # Preterite
  Mood=Ind|Tense=Past:
    Person=1|Number=Sing: ["é:TAMPN", "í:TAMPN", "í:TAMPN"]
    Person=2|Number=Sing: ["aste:TAMPN", "iste:TAMPN", "iste:TAMPN"]
    Person=3|Number=Sing: ["ó:TAMPN", "ió:TAMPN", "ió:TAMPN"]
    Person=1|Number=Plur: ["a:TAM mos:PN", "i:TAM mos:PN", "i:TAM mos:PN"]
    Person=2|Number=Plur: ["aste:TAM is:PN", "iste:TAM is:PN", "iste:TAM is:PN"]
    Person=3|Number=Plur: ["aron:TAMPN", "ieron:TAMPN", "ieron:TAMPN"]
  # Imperfect
  Mood=Ind|Tense=Imp:
    Person=1|Number=Sing: ["aba:TAMPN", "ía:TAMPN", "ía:TAMPN"]
    Person=2|Number=Sing: ["aba:TAM s:PN", "ía:TAM s:PN", "ía:TAM s:PN"]
    Person=3|Number=Sing: ["aba:TAMPN", "ía:TAMPN", "ía:TAMPN"]
    Person=1|Number=Plur: ["ába:TAM mos:PN", "ía:TAM mos:PN", "ía:TAM mos:PN"]
    Person=2|Number=Plur: ["aba:TAM is:PN", "ía:TAM is:PN", "ía:TAM is:PN"]
    Person=3|Number=Plur: ["aba:TAM n:PN", "ía:TAM n:PN", "ía:TAM n:PN"]
  # Future
  Mood=Ind|Tense=Fut:
    Person=1|Number=Sing: ["aré:TMPN", "eré:TMPN", "iré:TMPN"]
    Person=2|Number=Sing: ["ará:TM s:PN", "erá:TM s:PN", "irá:TM s:PN"]
    Person=3|Number=Sing: ["ará:TMPN", "erá:TMPN", "irá:TMPN"]
    Person=1|Number=Plur: ["are:TM mos:PN", "ere:TM mos:PN", "ire:TM mos:PN"]
    Person=2|Number=Plur: ["aré:TM is:PN", "eré:TM is:PN", "iré:TM is:PN"]
    Person=3|Number=Plur: ["ará:TM n:PN", "erá:TM n:PN", "irá:TM n:PN"]
  # Conditional
  Mood=Cnd:
    Person=1|Number=Sing: ["aría:TMPN", "ería:TMPN", "iría:TMPN"]
    Person=2|Number=Sing: ["aría:TM s:PN", "ería:TM s:PN", "iría:TM s:PN"]
    Person=3|Number=Sing: ["aría:TMPN", "ería:TMPN", "iría:TMPN"]
    Person=1|Number=Plur: ["aría:TM mos:PN", "ería:TM mos:PN", "iría:TM mos:PN"]
    Person=2|Number=Plur: ["aría:TM is:PN", "ería:TM is:PN", "iría:TM is:PN"]
    Person=3|Number=Plur: ["aría:TM n:PN", "ería:TM n:PN", "iría:TM n:PN"]
  # Present subjunctive
  Mood=Sub|Tense=Pres:
    Person=1|Number=Sing: ["e:TMPN", "a:TMPN", "a:TMPN"]
    Person=2|Number=Sing: ["e:TM s:PN", "a:TM s:PN", "a:TM s:PN"]
    Person=3|Number=Sing: ["e:TMPN", "a:TMPN", "a:TMPN"]
    Person=1|Number=Plur: ["e:TM mos:PN", "a:TM mos:PN", "a:TM mos:PN"]
    Person=2|Number=Plur: ["é:TM is:PN", "á:TM is:PN", "á:TM is:PN"]
    Person=3|Number=Plur: ["e:TM n:PN", "a:TM n:PN", "a:TM n:PN"]
  # Future subjunctive
  Mood=Sub|Tense=Fut:
    Person=1|Number=Sing: ["are:TMPN", "iere:TMPN", "iere:TMPN"]
    Person=2|Number=Sing: ["are:TM s:PN", "iere:TM s:PN", "iere:TM s:PN"]
    Person=3|Number=Sing: ["are:TMPN", "iere:TMPN", "iere:TMPN"]
    Person=1|Number=Plur: ["áre:TM mos:PN", "iére:TM mos:PN", "iére:TM mos:PN"]
    Person=2|Number=Plur: ["are:TM is:PN", "iere:TM is:PN", "iere:TM is:PN"]
    Person=3|Number=Plur: ["are:TM n:PN", "iere:TM n:PN", "iere:TM n:PN"]
  # Imperfect subjunctive, which treebanks give several tenses. The forms in -se are built alike
  Mood=Sub:
    Person=1|Number=Sing: ["ara:TMPN", "iera:TMPN", "iera:TMPN"]
    Person=2|Number=Sing: ["ara:TM s:PN", "iera:TM s:PN", "iera:TM s:PN"]
    Person=3|Number=Sing: ["ara:TMPN", "iera:TMPN", "iera:TMPN"]
    Person=1|Number=Plur: ["ára:TM mos:PN", "iéra:TM mos:PN", "iéra:TM mos:PN"]
    Person=2|Number=Plur: ["ara:TM is:PN", "iera:TM is:PN", "iera:TM is:PN"]
    Person=3|Number=Plur: ["ara:TM n:PN", "iera:TM n:PN", "iera:TM n:PN"]
  # Imperative
  Mood=Imp:
    Person=2|Number=Sing: ["a:MPN", "e:MPN", "e:MPN"]
    Person=3|Number=Sing: ["e:MPN", "a:MPN", "a:MPN"]
    Person=1|Number=Plur: ["e:M mos:PN", "a:M mos:PN", "a:M mos:PN"]
    Person=2|Number=Plur: ["ad:MPN", "ed:MPN", "id:MPN"]
    Person=3|Number=Plur: ["e:M n:PN", "a:M n:PN", "a:M n:PN"]
