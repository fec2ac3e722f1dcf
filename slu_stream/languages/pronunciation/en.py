"""English pronunciation. The rules predict no stress, so a reduced vowel is similar to every short vowel."""

from slu_stream.languages.pronunciation.record import Pronunciation, parse_pairs

# The right context that lengthens a vowel: one consonant, and a silent "e" or a suffix that replaces it.
_LONG = "[bcdfgklmnpstvz](e[sdr]?|ers|ing|ely|eless|ement|eful|le[sd]?)#"
_FIRST_SYLLABLE = "#(C*|s?qu)"

PRONUNCIATION = Pronunciation(
    rules=f"""
        <augh>=ɔ #<al>(s|w|r|m[^o]|th)=ɔl <air>=ɛr <ai>=A <ay>=A <au>=ɔ #<a>wV=ə <aw>=ɔ <aa>=ɑ <ae>=A
        <ah>(C|#)=ɑ (w|qu)<ar>(C|#)=ɔr VC+<ar>(d?s?)#=ɚ <ar>(e[sd]?|y|ing)#=ɛr <arr>=ær <ar>(C|#)=ɑr <al>k=ɔ
        (b|w|c|h)<al>l(s?)#=ɔl <al>[mf]s?#=ɑ #<al>mond=ɑ {_FIRST_SYLLABLE}<a>(ll(s|ed|ing)?#|l[td])=ɔ
        VC+<a>(ge[sd]?|ble|l|ls|lly|n|ns|nt|nce)#=ə w<a>ter=ɔ <a>{_LONG}=A
        <a>(nge|ste|tion|tor|ture|C[iy]V|Cy#)=A (w|qu)<a>(t|sh|n[td]|s|p|ff|ll)=ɑ <a>#=ə VC+<a>s#=ə
        #<a>C[aeiou]=ə VC+<a>[nt][oai]#=ɑ <a>C[oai]#=ɑ VC+<a>CV=ə <a>=æ
        <bb>=b m<b>s?#= <b>t=
        <cch>=k .[^s]u<cc>i=ʧ <cc>[eiy]=ks <cc>=k <ck>=k s<ch>=k <ch>[rln]=k V<ch>[aio]=K <ch>=ʧ .<ci>[aou]=ʃ
        s<c>[eiy]= <c>[eiyé]=s <c>q= <c>=k
        <dg>=ʤ <dd>=d [^aeiouyr]<d>#=T
        <eau>=O <eigh>=A <ee>=i <ear>[cdnt]=ɚ <earl>=ɚl <ear>=ɪr <ea>(d|lth|ther|sure|vy|kf)=ɛ
        (gr|br|st)<ea>(k|t#)=A <ea>=i <ei>=i VC+<ey>s?#=i <ey>=A <ew>=u <eu>=u V.*[td]<ed>#=əT V.*C<ed>#=T
        V.*([scxzg]|[cs]h)<es>#=ɪz #y<e>s#=ɛ V.*<e>s?#=
        (som|hom|tim|fac|saf|ic|fir|lin|sid|hous|cak|hees|lif|gam|nam)<e>[bcfhmoptw]=
        VC<e>(ly|ment|ful|less|ness)#= #C+<e>#=i <ere>#=ɪr <err>=ɛr V.*<er>V=ər <er>(C|#)=ɚ
        {_FIRST_SYLLABLE}<e>[dmn]i[aou]=i
        {_FIRST_SYLLABLE}<e>Ce[sd]?#=i #[rdb]<e>C[aeiou]=ɪ #<e>[xs]C=ɪ <e>[oa]=i VC+<e>(C+#|CV)=ə <e>=ɛ <é>=A
        <ff>=f
        #<gh>=g <gh>= #<g>n= <g>ns?#= <gg>=g <gue>s?#=g #<gu>V=g <g>(et|ive|ir[lt]|ift|ear)=g <g>[eiy]=ʤ
        V<h>(C|#)= #<h>(our|onest|onou?r)=
        <igh>=I #C+<ie>[sd]?#=I #C+<ie>t=Iə <iew>=ju <ier>=iɚ <ie>=i <ire>=Iɚ <ir>(C|#)=ɚ
        {_FIRST_SYLLABLE}<i>(nds?|ld|gn)#=I VC+<i>(ve|ce|ble|cle|ple)s?#=ɪ VC*[^l]<i>ne#=i <i>{_LONG}=I
        #C+<i>(V|#|cro)=I <i>(V|#)=i <i>C[oai]s?#=i <i>=ɪ
        <j>=ʤ #<k>n= <kk>=k C<le>[sd]?#=əl <ll>=l <mm>=m
        <nn>=n [^a]<ng>ing=ŋ <ng>s?#=ŋ <n>(k|g[^eiy])=ŋ m<n>#=
        <ough>t=ɔ <ough>=O <oor>=ɔr <oo>=u <oar>=ɔr <oa>=O <oe>s?#=O #[dg]<o>ing=O <oi>=Y <oy>=Y <oul>d=u
        #h?<our>=Wɚ VC+<our>=ɚ <our>=ɔr <ou>(ble|ple|ch|ng)=ʌ V.*<ou>s#=ə <ou>p=u <ou>=W
        (#[hnc]|#br|#d|#t)<ow>(#|n)=W <ow>(er|el|d)=W <ow>=O w<or>C=ɚ VC+<or>s?#=ɚ <orr>=ɔr <or>=ɔr
        <o>(ther|ven|ve#|ney|nth|nion)=ʌ <o>{_LONG}=O <o>(s?#|l[dtl]s?#|st#)=O V.*<o>[nml]s?#=ə
        {_FIRST_SYLLABLE}<o>(C|ch)[aiou]=O VC+<o>CV=ə <o>=ɑ
        <ph>=f <pp>=p #<p>[sn]= <que>s?#=k <qu>=kw <q>=k <rr>=r <rh>=r
        <sh>=ʃ <ssion>=ʃən V<sion>=ʒən <sion>=ʃən <ss>ure=ʃ V<s>ure=ʒ <ss>=s #<s>u(gar|re)=ʃ
        ([ptkf]e?|[ui])<s>#=s .<s>#=z (ou|a|ea)<s>e=s V<s>V=z
        <tch>=ʧ <tion>=ʃən .<ti>[ao]=ʃ <ture>=ʧɚ V<th>e=ð <th>=θ <tt>=t s<t>(le|en)#= [^aeiouyrh]<t>#=T
        <uh>#=ə
        <ure>=jɚ <urr>=ɚ <ur>(C|#)=ɚ <ue>[sd]?#=u b<ui>l=ɪ <uy>=I <ui>=u #<u>ni[tvqofc]=ju #<un>=ʌn
        [pbf]<u>(ll|sh)=u VC+<u>[sm]#=ə (#|[bcfhmp])<u>C[aeiou]=ju <u>(CV|V|#)=u <u>=ʌ
        <wh>o(le|m|se)=h <wh>=w #<w>r= #<x>=z <x>=ks
        #C+<y>(e?s?|ing)#=I #<y>=j <y>{_LONG}=I <y>V=j <y>#=i <y>=ɪ <zz>=z
    """,
    respellings=parse_pairs("""
        a=uh an=un the=thuh of=uv to=too do=doo who=hoo you=yoo your=yor i=igh one=wun once=wunce two=too
        some=sum come=cum done=dun none=nun have=hav give=giv live=liv living=livving are=ar were=wer was=wuz
        there=thair their=thair where=wair said=sed says=sez does=duz any=enny many=menny been=bin eye=igh
        buy=by put=poot front=frunt move=moov through=throo shoe=shoo key=kee seven=sevven eleven=elevven
        oz=ounce lb=pound lbs=pounds mg=milligram ml=millilitre kg=kilogram mr=mister mrs=missiz dr=doctor
        ok=okay busy=bizzy machine=masheen people=peeple triple=tripple
    """),
    letter_names=parse_pairs("""
        a=A b=bi c=si d=di e=i f=ɛf g=ʤi h=Aʧ i=I j=ʤA k=kA l=ɛl m=ɛm n=ɛn o=O p=pi q=kju r=ɑr s=ɛs t=ti u=ju
        v=vi w=dʌbəlju x=ɛks y=wI z=zi
    """),
    substitution_costs={
        0.0: "Tt Td Kk",
        0.15: "əɚ əʌ əɪ ɑɔ iɪ sz θð nŋ Kʧ",
        0.25: "əɛ əæ əɑ əO ɔO ɑO ɑʌ ɑæ",
        0.35: "pb td kg fv mn mŋ ʃʒ ʧʤ ʃʧ ʒʤ θf ðd ðv ɛɪ ɛæ ɛA æʌ ʌO ʌɔ ʌɚ əi əu əɔ uO Wɑ WO",
        0.5: "sʃ θs θt bv pf tʧ dʤ gʤ ɛi ɛʌ æA æO Ai ɪI ʌu ɪɚ ɛɚ ɑɚ ɔɚ Oɚ əA ɑu ɔu Wæ",
        0.75: "pt tk pk bd dg bg fs vw lr rw ln bm dn fh AI Iɑ IY",
    },
    gap_costs={0.3: "hT", 0.4: "ərj"},
    plural_suffixes=("s", "es"),
    inflection_suffixes=("e", "s", "es", "d", "ed", "ped", "ted", "led", "ing", "ping", "ting", "t"),
)  # fmt: skip
