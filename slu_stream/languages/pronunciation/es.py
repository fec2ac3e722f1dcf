"""Spanish pronunciation, with the mergers of "z" with "s" and of "ll" with "y"."""

from slu_stream.languages.pronunciation.record import Pronunciation, parse_pairs

PRONUNCIATION = Pronunciation(
    rules="""
        <ch>=ʧ <c>[eiéí]=s <ck>=k <c>=k <qu>=k <q>=k <gu>[eiéí]=g <g>[eiéí]=x <j>=x <sh>=ʧ #<hi>V=j <h>=
        <ll>=j <y>V=j <y>=i <ñ>=ɲ <n>[bvp]=m <rr>=r <v>=b <w>=u #<x>=s <x>=ks <z>=s
    """,
    letter_names=parse_pairs("""
        b=be c=se d=de f=efe g=xe h=aʧe j=xota k=ka l=ele m=eme n=ene p=pe q=ku r=ere s=ese t=te v=ube
        w=ubedoble x=ekis z=seta
    """),
    substitution_costs={
        0.15: "ij",
        0.35: "pb td kg mn nɲ jɲ lr",
        0.5: "ei ou dr fx gx ʧj sʧ fs bf",
        0.75: "ae ao pt tk pk bd dg bg ln bm",
    },
    gap_costs={0.4: "sd"},
    plural_suffixes=("s", "es"),
    inflection_suffixes=tuple("""
        a e o á é í ó ió as es an en ar er ir ad ed id ado ada ido ida ados adas idos idas aba ía ará erá irá
        aré eré iré
    """.split()),  # noqa: SIM905
)  # fmt: skip
