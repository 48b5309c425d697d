"""Small lexicons, written for these tests in the formats of the real ones."""

import io
import zipfile

ONTOPT = r"""
@prefix : <http://ontopt.dei.uc.pt/OntoPT.owl#> .

:1 a :NomeSynset ; :formaLexical "alimento", "comida" ; :hiperonimoDe :2 .
:2 a :NomeSynset ; :formaLexical "fruta", "fruto" ; :hiperonimoDe :3, :4 ; :hiponimoDe :1 .
:3 a :NomeSynset ;
   :formaLexical "ma\u00E7\u00E3", "pera", "fruta_do_conde" .
:4 a :NomeSynset ; :formaLexical "fruto", "araçá", "b", "jambo-rosa" .
:5 a :NomeSynset ; :formaLexical "ave" .
:6 a :NomeSynset ; :formaLexical "sabiá"@pt, "tuim", "anu" ; :hiponimoDe :5 ; :parteDe :1 .
:7 a :VerboSynset ; :formaLexical "locomover" ; :hiperonimoDe :8 .
:8 a :VerboSynset ; :formaLexical "trotar", "galopar" .
:9 a :AdjectivoSynset ; :formaLexical "maduro" .
"""
ONTOPT_VOCABULARY = ["alimento", "comida", "fruta", "fruto", "maçã", "pera"]

WORDNET_NOUNS = """\
  1 A licence, indented.
00000001 03 n 02 organism 0 living_thing 0 002 ~ 00000002 n 0000 ~ 00000003 n 0000 | a being
00000002 05 n 02 animal 0 beast 0 001 @ 00000001 n 0000 | it moves
00000003 20 n 01 tree 0 002 @ 00000001 n 0000 %p 00000008 n 0000 | it stands | still
00000004 05 n 01 cat 0 001 @ 00000002 n 0000 | it purrs
00000005 05 n 02 dog 0 hound 1 001 @ 00000002 n 0000 | it barks
00000006 20 n 01 oak 0 001 @ 00000003 n 0000 | a hardwood
00000007 05 n 01 Laika 0 001 @i 00000005 n 0000 | a dog in space
00000008 20 n 01 trunk 0 001 #p 00000003 n 0000 | a stem
"""
PORTUGUESE_WORDNET = """\
# Test\tpor\tnowhere\tCC0
00000002-n\tpor:lemma\tanimal
00000003-n\tlemma\tárvore
00000004-n\tlemma\tgato
00000004-n\tpor:def\t0\tfelino doméstico
00000005-n\tlemma\tcão
00000006-n\tlemma\tcarvalho
00000009-v\tlemma\tcorrer
"""


def conceptnet(*edges):
    lines = (
        f"/a/[]\t/r/{name}\t{start}\t{end}\t{{}}\n" for start, name, end in map(str.split, edges)
    )
    return "".join(lines)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()
