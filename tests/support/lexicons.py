"""Small lexicons, written for these tests in the formats of the real ones."""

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
