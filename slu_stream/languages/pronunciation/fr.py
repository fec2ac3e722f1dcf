"""French pronunciation, without liaison. Open and close mid vowels are merged."""

from slu_stream.languages.pronunciation.record import Pronunciation, parse_pairs

# The right context in which "n" or "m" only nasalises the preceding vowel.
_NASAL = "([bcçdfgjklpqrstvxz]|#)"

PRONUNCIATION = Pronunciation(
    rules=f"""
        <aill>=aj <ail>s?#=aj <ai[nm]>{_NASAL}=ẽ <a[iî]>=e <ay>V=ej <ay>=e <au>=o <a[nm]>{_NASAL}=ã
        <ch>[rl]=k <ch>=ʃ <cc>[eiéèy]=ks <c[ck]>=k s<c>[eiéèêy]= <c>[eiéèêîy]=s n<c>s?#= <c>q= <c>=k <ç>=s
        .<d>s?#=
        <eau>=o <eill>=ej <eil>s?#=ej <ei[nm]>{_NASAL}=ẽ <ei>=e <euill?>=øj <e[uû]>=ø
        [ié]<en>s?#=ẽ [vt]i<en>{_NASAL}=ẽ <e[nm]>{_NASAL}=ã V.*<e[rz]>s?#=e #C+<es>#=e #C+<e>#=ə <e>s?#=
        <e>[td]s?#=e g<e>[aoâ]= <e>(ch|[bcdfgptv][rl])=ə <e>(CC|C#|x)=e <e>=ə <[éèêë]>=e
        <gn>=ɲ <gu>[eiéèêy]=g <g>[eiéèêy]=ʒ n<g>t?s?#= <h>=
        (#v|#m)<ill>=il <ill>=ij <i[nm]>{_NASAL}=ẽ <i>es?#=i <i>V=j <j>=ʒ
        <oin>{_NASAL}=wẽ <o[iî]>=wa <oy>V=waj <oeu>=ø <ouill>=uj <o[uùû]>[aiéè]=w <o[uùû]>=u <oo>=u
        <o[nm]>{_NASAL}=õ <œu?>=ø
        <ph>=f [mou]<p>s?#= <qu>=k <q>=k
        <sh>=ʃ <ss>=s V<s>V=z .<s>#= [^s]<t>ion=s [^cps]<t>s?#=
        <um>#=om <un>{_NASAL}=ẽ <[uû]>=y [ui]<x>#= <x>=ks <y[nm]>{_NASAL}=ẽ <y>V=j <y>=i .<z>#=
    """,
    respellings=parse_pairs("est=é et=é six=sisse dix=disse sept=sète huit=uite mer=mère hiver=ivère"),
    letter_names=parse_pairs("""
        b=be c=se d=de e=ø f=ef g=ʒe h=aʃ j=ʒi k=ka l=el m=em n=en p=pe q=ky r=er s=es t=te u=y v=ve
        w=dubləve x=iks z=zed
    """),
    substitution_costs={
        0.15: "əø ij uw əe",
        0.35: "pb td kg fv sz ʃʒ mn nɲ ãõ ãẽ",
        0.5: "eø oø ou iy yu ei aã oõ eẽ aẽ sʃ zʒ bv",
        0.75: "ae ao pt tk pk bd dg bg fs lr ln",
    },
    gap_costs={0.15: "ə", 0.5: "jr"},
    plural_suffixes=("s", "x"),
    inflection_suffixes=tuple("""
        e s t es é ée és ées er ez ent ons ais ait era erai te ts tes dre i ie is it ir
    """.split()),  # noqa: SIM905
)  # fmt: skip
