import { type Analysis, featuresOf, isUniMorph, joinFeats, NOTHING } from "./analysis.ts";

/** For each dimension of UniMorph, the UD features that it covers, as `UD=UNIMORPH`. */
const DIMENSIONS: Record<string, Record<string, string>> = {
  pos: {
    UPOS: "NOUN=N PROPN=PROPN VERB=V AUX=V ADJ=ADJ ADV=ADV PRON=PRO DET=DET ADP=ADP NUM=NUM CCONJ=CONJ CONJ=CONJ SCONJ=CONJ PART=PART INTJ=INTJ",
  },
  verbForm: { VerbForm: "Fin=FIN Inf=NFIN Part=V.PTCP Conv=V.CVB Ger=V.MSDR Vnoun=V.MSDR" },
  case: {
    Case:
      "Nom=NOM Acc=ACC Erg=ERG Abs=ABS Dat=DAT Gen=GEN Voc=VOC Ins=INS Par=PRT Com=COM Abe=PRIV Ben=BEN Cau=PRP " +
      "Tra=TRANS Equ=EQTV Cmp=COMPV Ess=FRML Loc=ESS Lat=ALL Ter=TERM Per=PROL Ine=IN+ESS Ill=IN+ALL Ela=IN+ABL " +
      "Ade=AT+ESS All=AT+ALL Abl=AT+ABL Sup=ON+ESS Sbl=ON+ALL Del=ON+ABL",
  },
  number: { Number: "Sing=SG Plur=PL Ptan=PL Coll=SG Dual=DU Tri=TRI Pauc=PAUC Grpa=GPAUC Grpl=GRPL Inv=INVN" },
  gender: { Gender: "Masc=MASC Fem=FEM Neut=NEUT Com=MASC+FEM" },
  animacy: { Animacy: "Anim=ANIM Inan=INAN Hum=HUM Nhum=NHUM" },
  definiteness: { Definite: "Def=DEF Ind=INDF Spec=SPEC" },
  comparison: { Degree: "Cmp=CMPR Sup=RL Abs=AB Equ=EQT" },
  person: { Person: "0=0 1=1 2=2 3=3 4=4" },
  clusivity: { Clusivity: "In=INCL Ex=EXCL" },
  tense: { Tense: "Pres=PRS Past=PST Fut=FUT Pqp=PST+PRF Imp=IPFV" },
  aspect: { Aspect: "Imp=IPFV Perf=PFV Prog=PROG Prosp=PROSP Hab=HAB Iter=ITER" },
  mood: {
    Mood: "Ind=IND Imp=IMP Cnd=COND Pot=POT Sub=SBJV Jus=JUS Prp=PURP Opt=OPT Des=OPT Nec=OBLIG Adm=ADM Irr=IRR",
  },
  voice: {
    Voice: "Act=ACT Mid=MID Pass=PASS Antip=ANTIP Dir=DIR Inv=INV Cau=CAUS Rcp=RECP Rfl=REFL",
    Reflex: "Yes=REFL",
  },
  evidentiality: { Evident: "Fh=FH Nfh=NFH" },
  polarity: { Polarity: "Pos=POS Neg=NEG" },
  politeness: { Polite: "Infm=INFM Form=FORM Elev=ELEV Humb=HUMB" },
};

const TABLE = new Map<string, string>();
const DIMENSION_OF = new Map<string, string>();
for (const [dimension, features] of Object.entries(DIMENSIONS)) {
  for (const [name, pairs] of Object.entries(features)) {
    for (const [value, tag] of pairs.split(" ").map((pair) => pair.split("="))) {
      TABLE.set(`${name}=${value}`, tag);
      DIMENSION_OF.set(tag, dimension);
    }
  }
}

/** What a tag says something about: `Case` for `Case=Loc`, `case` for `ESS`. */
export function categoryOf(tag: string): string {
  if (tag.includes("=")) return tag.slice(0, tag.indexOf("="));
  if (tag.startsWith("PSS")) return "possession";
  if (tag.startsWith("ARG")) return "argument";
  return DIMENSION_OF.get(TABLE.get(`UPOS=${tag}`) ?? tag.replace(/^\{|\/.*/g, "")) ?? "other";
}

function convertFeature(name: string, values: string): string[] {
  const tags = [...new Set(values.split(",").flatMap((value) => TABLE.get(`${name}=${value}`) ?? []))].sort();
  return tags.length > 1 ? [`{${tags.join("/")}}`] : tags;
}

const ARGUMENTS = { nom: "NO", acc: "AC", abs: "AB", erg: "ER", dat: "DA", ben: "BE", subj: "NO", obj: "AC", io: "DA" };

function initial(value: string, known: RegExp): string {
  return known.test(value) ? value[0] : "";
}

/** The person and number of each argument that a verb agrees with make one tag, such as `ARGER1P`. */
function agreement(features: ReadonlyMap<string, string>): string[] {
  return Object.entries(ARGUMENTS).flatMap(([layer, name]) => {
    const [person, number] = ["Person", "Number"].map((feature) => features.get(`${feature}[${layer}]`) ?? "");
    return /^[1-4]$/.test(person) ? `ARG${name}${person}${initial(number, /^(Sing|Dual|Plur)$/)}` : [];
  });
}

/** The possessor's person, number and gender make one tag, such as `PSS1S`. */
function possessor(features: ReadonlyMap<string, string>): string[] {
  const [person, number, gender] = ["Person", "Number", "Gender"].map((name) => features.get(`${name}[psor]`) ?? "");
  if (!/^[1-4]$/.test(person)) return person || number ? ["PSSD"] : [];
  return [`PSS${person}${initial(number, /^(Sing|Dual|Plur)$/)}${initial(gender, /^(Masc|Fem)$/)}`];
}

/** Features that UniMorph has no tag for are left out. An analysis that is in UniMorph already stays as it is. */
export function toUniMorph<T extends Analysis>(analysis: T): T {
  if (isUniMorph(analysis)) return { ...analysis, upos: NOTHING };
  const features = new Map(featuresOf(analysis).map((feature) => feature.split("=") as [string, string]));
  const tags = [...features.set("UPOS", analysis.upos)].flatMap(([name, values = ""]) => convertFeature(name, values));
  return {
    ...analysis,
    upos: NOTHING,
    feats: joinFeats([...tags, ...possessor(features), ...agreement(features)], ";"),
  };
}
