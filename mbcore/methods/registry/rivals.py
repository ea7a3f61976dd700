"""Entries for the causal rivals that search for separators, after those that do not."""

from mbcore.methods.registry import whole_set
from mbcore.methods.registry.common import HITON_PC, SPOUSES
from mbcore.methods.registry.rival_steps import (
    AND_RULE,
    FBED,
    GET_PCD,
    INTER_IAMB,
    MMPC,
    OR_RULE,
    PRUNE,
    RECOGNIZE_PC,
    SHRINK,
    SPLIT,
    SPOUSE_FILTER,
)
from mbcore.methods.registry.spec import Listing, Method, listing

_MAX_MIN = "Tsamardinos, Aliferis and Statnikov, KDD 2003"
_HITON = "Aliferis, Tsamardinos and Statnikov, AMIA 2003"
_PRUNING = (
    "Prune searches all subsets of the other neighbours and their spouses, and visits every "
    "neighbour; CausalFS stops once the newest falls. It can miss a spouse even with the oracle."
)

_MBOR = """
drop each X that tells nothing about T  # mbor.alone
drop each X that one other separates  # mbor.single
D ← the rest, and their likely spouses  # mbor.collect
PC ← Split(Inter-IAMB(T) within D)
PC ← PC ∪ what the OR rule recovers
return PC ∪ Spouses(PC)
"""

_STMB = """
PC ← RecognizePC(T)
for each A in PC, and each Y outside:
  if Y depends on T given Sep[Y] and A:
    if Y helps separate A: remove A  # stmb.expose
    else add Y to W[A]  # lists.add
drop each Y that PC and W[A] separate  # stmb.spouse
drop each A that all the rest separate  # stmb.neighbour
return PC and its members' W  # lists.drop lists.keep
"""

_BAMB = """
run HITON-PC, and on admitting each A:
  W[A] ← Filter(A)
  Prune(PC)
  keep only the W of members of PC  # lists.drop lists.keep
return PC and its members' W
"""

_EEMB = """
L ← HITON-PC(T)
for each A in L: W[A] ← Filter(A)
for each A in L, in order of admission:
  add A to PC, then Prune(PC)
return PC and its members' W  # lists.drop lists.keep
"""

_SRMB = """
M ← FBED(T), with K = 1
PC ← Split(M)
PC ← PC ∪ what the OR rule recovers by MMPC
S ← Spouses(PC), by MMPC
return PC ∪ S ∪ the rest of M  # srmb.rest
"""


def _then_spouses(title: str, *lines: str) -> Listing:
    return listing(title, "\n".join([*lines, "return PC ∪ Spouses(PC)"]))


METHODS = (
    *whole_set.METHODS,
    Method(
        name="mmpc",
        title="MMPC",
        function="mbcore.methods.mmpc:mmpc",
        summary="Finds parents and children only, admitting the one whose weakest test is best.",
        citation=_MAX_MIN,
        pseudocode=(MMPC,),
        finds_spouses=False,
        departures=(
            "There is no symmetry rule, so descendants can stay. The backward pass is complete; "
            "CausalFS tries only the subsets that hold the last member admitted."
        ),
    ),
    Method(
        name="mmmb",
        title="MMMB",
        function="mbcore.methods.mmmb:mmmb",
        summary="Runs MMPC, then seeks spouses among the neighbours of its neighbours.",
        citation=_MAX_MIN,
        pseudocode=(_then_spouses("MMMB", "PC ← MMPC(T)"), MMPC, SPOUSES),
        departures=(
            "As MMPC. It is DCMB with no correction, except that it visits members in column "
            "order and DCMB in order of admission, which now and then changes a separator."
        ),
    ),
    Method(
        name="hiton-pc",
        title="HITON-PC",
        function="mbcore.methods.hiton_pc:hiton_pc",
        summary="Finds parents and children only, trying candidates in order of their relevance.",
        citation=_HITON,
        pseudocode=(HITON_PC,),
        finds_spouses=False,
        departures="There is no symmetry rule, so descendants can stay.",
    ),
    Method(
        name="hiton-mb",
        title="HITON-MB",
        function="mbcore.methods.hiton_mb:hiton_mb",
        summary="Runs HITON-PC, then seeks spouses among the neighbours of its neighbours.",
        citation=_HITON,
        pseudocode=(_then_spouses("HITON-MB", "PC ← HITON-PC(T)"), HITON_PC, SPOUSES),
        departures=(
            "As in CausalFS, spouses are found as in MMMB, and no classifier thins the result."
        ),
    ),
    Method(
        name="pcmb",
        title="PCMB",
        function="mbcore.methods.pcmb:pcmb",
        summary="Keeps a neighbour only if each of the two finds the other, then adds spouses.",
        citation="Peña, Nilsson, Björkegren and Tegnér, IJAR 45, 2007",
        pseudocode=(
            _then_spouses("PCMB", "PC ← GetPCD(T)", "PC ← what the AND rule leaves of PC"),
            GET_PCD,
            AND_RULE,
            SPOUSES,
        ),
        departures=(
            "GetPCD re-checks its members after every admission, where CausalFS uses its MMPC. "
            "A variable that AND removes takes its separator from its own run."
        ),
    ),
    Method(
        name="ipcmb",
        title="IPCMB",
        function="mbcore.methods.ipcmb:ipcmb",
        summary="Starts from all variables and removes, applies the AND rule, then adds spouses.",
        citation="Fu and Desmarais, Canadian AI 2008",
        pseudocode=(
            _then_spouses("IPCMB", "PC ← RecognizePC(T)", "PC ← what the AND rule leaves of PC"),
            RECOGNIZE_PC,
            AND_RULE,
            SPOUSES,
        ),
        departures=(
            "The AND rule is finished before any spouse is tested; CausalFS mixes the two. "
            "An empty result is normal on wide data."
        ),
    ),
    Method(
        name="mbor",
        title="MBOR",
        function="mbcore.methods.mbor:mbor",
        summary="Screens with small tests, then finds neighbours with the OR rule, then spouses.",
        citation="Rodrigues de Morais and Aussem, ECML PKDD 2008",
        pseudocode=(listing("MBOR", _MBOR), INTER_IAMB, SHRINK, SPLIT, OR_RULE, SPOUSES),
        departures=(
            "The spouse step follows Causal Learner: neighbours' sets are learnt on all columns, "
            "and separators are sought afresh. CausalFS stays within the screened columns, "
            "reuses earlier separators, and caps no conditioning set."
        ),
    ),
    Method(
        name="stmb",
        title="STMB",
        function="mbcore.methods.stmb:stmb",
        summary="Seeks spouses among all variables, and uses them to expose false neighbours.",
        citation="Gao and Ji, IEEE Transactions on Cybernetics 47, 2017",
        pseudocode=(listing("STMB", _STMB), RECOGNIZE_PC),
        departures=(
            "A test with too large a conditioning set is undecided, where CausalFS truncates the "
            "set, so small samples leave many false spouses. It can err even with the oracle."
        ),
    ),
    Method(
        name="bamb",
        title="BAMB",
        function="mbcore.methods.bamb:bamb",
        summary="Finds neighbours and their spouses together, pruning each with the other.",
        citation="Ling et al., ACM TIST 10, 2019",
        pseudocode=(listing("BAMB", _BAMB), HITON_PC, SPOUSE_FILTER, PRUNE),
        departures=f"{_PRUNING} The filter stores no separators, where CausalFS overwrites them.",
    ),
    Method(
        name="eemb",
        title="EEMB",
        function="mbcore.methods.eemb:eemb",
        summary="Finds neighbours, then their spouses among all variables, then prunes.",
        citation="Wang, Ling, Yu and Wu, Information Sciences 509, 2020",
        pseudocode=(listing("EEMB", _EEMB), HITON_PC, SPOUSE_FILTER, PRUNE),
        departures=_PRUNING,
    ),
    Method(
        name="ccmb",
        title="CCMB",
        function="mbcore.methods.ccmb:ccmb",
        summary="Keeps a neighbour if either of the two finds the other, then adds spouses.",
        citation="Wu, Jiang, Yu, Miao and Chen, IEEE Transactions on Cybernetics 50, 2020",
        pseudocode=(
            _then_spouses("CCMB", "PC ← MMPC(T)", "PC ← PC ∪ what the OR rule recovers"),
            MMPC,
            OR_RULE,
            SPOUSES,
        ),
        departures=(
            "This is the CausalFS form: MMPC for every variable, made symmetric by the OR rule. "
            "It lacks the paper's cross-check for neighbours that mask one another. Only the "
            "runs that can affect the target are made."
        ),
    ),
    Method(
        name="srmb",
        title="SRMB",
        function="mbcore.methods.srmb:srmb",
        summary="Splits a rough blanket into neighbours and spouses, then recovers missed ones.",
        citation="Wu, Jiang, Yu and Chen, Information Sciences 571, 2021",
        pseudocode=(listing("SRMB", _SRMB), FBED, SHRINK, SPLIT, OR_RULE, MMPC, SPOUSES),
        departures=(
            "An approximation. The three phases come from the paper's abstract and from the DCMB "
            "paper. Every concrete step, the use of FBED and MMPC included, is a reconstruction."
        ),
    ),
)
