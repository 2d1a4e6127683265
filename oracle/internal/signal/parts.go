package signal

import (
	"debug/elf"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// This file tells which part of LLVM a function belongs to. A linker lays code down library by
// library. So each function whose name is in the table marks its part, and one that has no name,
// or another, is in the part of the last mark before it. A shared build hides nearly all names
// of a backend, so there the next mark counts. Borders are approximate.

// other is the code that no program is written for: the IR itself, parsers, printers and containers.
// It is watched only if it is in focus. What is new there mostly tells of a hash table's size.
const other = "other"

// partTable has how the names of classes, namespaces and functions in namespace llvm start, by part.
// A name that must be whole ends with "$". The longest match counts.
var partTable = []struct{ part, starts string }{
	{other, `APFloat$ APInt$ sys$ cl$ vfs$ raw_ostream$ Attribute$ AttributeList$ BasicBlock$ Constant$ ConstantRange$ DIBuilder$ DataLayout$
		Function$ IRBuilderBase$ LLVMContext$ Module$ PMDataManager$ Value$ VerifierPass dwarf$ msgpack$ BitcodeReader BitcodeWriter MetadataLoader$
		ValueEnumerator$ OpenMPIRBuilder$ MIRParser PerTargetMI AddressSanitizerPass ModuleAddressSanitizer MemorySanitizerPass InstrProf
		ObjCARCOptPass objcarc$ CoroEarlyPass CoroSplitPass coro$ Linker$ IRMover$ lto$ LTOModule$ MCAsmBackend$ MCAssembler$ MCContext$ MCStreamer$
		object$ DWARFContext$ codeview$ pdb$ ExecutionEngine$ RuntimeDyld orc$ jitlink$ TargetMachine$ LLLexer$ LLParser$ PassBuilder$ Triple$ polly$`},
	{"analysis", `AAResults$ AliasSet AssumptionCache BasicAA BlockFrequencyInfo BranchProbabilityInfo CallGraph$ ConstantFoldInstOperands
		DemandedBits$ DependenceInfo$ InductionDescriptor$ LazyCallGraph$ LazyValueInfo LoopAccessInfo$ LoopInfo$ MemoryDependenceResults$ MemorySSA
		ScalarEvolution TargetLibraryInfoImpl$ TargetTransformInfo$ TypeBasedAA computeKnownBits$ simplifyInstruction$ SimplifyInstruction$`},
	{"utils", `AddDiscriminatorsPass AssumeBuilderPass BreakCriticalEdgesPass CloneBasicBlock$ CodeExtractor$ FunctionComparator$ InlineFunction$
		LCSSAPass LibCallSimplifier$ LoopSimplifyPass LowerSwitchPass PromotePass SCEVExpander$ SSAUpdater$ UnrollLoop$ ValueMapper$ simplifyCFG$`},
	{"instcombine", `AggressiveInstCombinePass InstCombinePass InstCombiner InstructionCombiningPass Negator$ TruncInstCombine$`},
	{"scalar", `ADCEPass BDCEPass ConstraintEliminationPass CorrelatedValuePropagationPass DSEPass EarlyCSEPass GVN IndVarSimplifyPass
		JumpThreadingPass LICMPass LoopIdiomRecognizePass LoopRotatePass LoopStrengthReducePass LoopUnrollPass MemCpyOptPass NewGVNPass
		ReassociatePass SCCPPass SROA SimpleLoopUnswitchPass SimplifyCFGPass TailCallElimPass`},
	{"ipo", `AlwaysInlinerPass ArgumentPromotionPass Attributor DeadArgumentEliminationPass FunctionSpecializer GlobalDCEPass GlobalOptPass
		IPSCCPPass IROutliner InlinerPass MergeFunctionsPass OpenMPOpt PostOrderFunctionAttrsPass WholeProgramDevirtPass`},
	{"vectorize", `LoadStoreVectorizerPass LoopVectoriz SLPVectorizerPass VPlan VectorCombinePass createLoadStoreVectorizerPass slpvectorizer$`},
	{"codegen", `AggressiveAntiDep AllocationOrder$ ComputeLinearIndex$ AtomicExpandPass BranchFolder CodeGenPreparePass LiveIntervals$ MachineBasicBlock$
		MachineFunction$ MachineInstr$ MachineRegisterInfo$ RAGreedy ScheduleDAGMI TargetInstrInfo$ TargetPassConfig$ AccelTableBase$ AsmPrinter$ DwarfDebug$`},
	{"selectiondag", `DAGTypeLegalizer$ FastISel$ SelectionDAG ScheduleDAGSDNodes$ TargetLowering$`},
	{"globalisel", `CSEConfigFull$ CallLowering$ CombinerHelper$ GISel IRTranslator$ LegalizerHelper$ MachineIRBuilder$ RegBankSelect$`},
}

var (
	partByStart = sync.OnceValue(func() map[string]string {
		parts := map[string]string{}
		for _, row := range partTable {
			for start := range strings.FieldsSeq(row.starts) {
				parts[start] = row.part
			}
		}
		return parts
	})
	// Each backend has such functions for C, in any build.
	backendMark = regexp.MustCompile(`^LLVMInitialize(\w+?)(AsmPrinter|AsmParser|Disassembler|Target|TargetMC|TargetInfo)$`)
)

// scopeOf returns the first name after llvm:: in a mangled one, and what follows it.
func scopeOf(mangled string) (scope, rest string) {
	rest, isLLVM := strings.CutPrefix(mangled, "_ZN4llvm")
	if !isLLVM {
		rest, isLLVM = strings.CutPrefix(mangled, "_ZNK4llvm")
	}
	name := strings.TrimLeft(rest, "0123456789")
	length, err := strconv.Atoi(rest[:len(rest)-len(name)])
	if !isLLVM || err != nil || length > len(name) {
		return "", ""
	}
	return name[:length], name[length:]
}

// markOf returns the part that a symbol marks, or "".
func markOf(s symbol) (part string, isBackend bool) {
	if s.binding != elf.STB_GLOBAL { // an inline function lies with its first user
		return "", false
	}
	if strings.HasPrefix(s.name, "LLVMInitialize") {
		if m := backendMark.FindStringSubmatch(s.name); m != nil {
			return strings.ToLower(m[1]), true
		}
	}
	scope, _ := scopeOf(s.name)
	for start := scope + "$"; start != "" && part == ""; start = start[:len(start)-1] {
		part = partByStart()[start]
	}
	return part, false
}

// stretch is code of one part, up to the next stretch.
type stretch struct {
	start uint32
	part  string
}

// divide returns the stretches of code with some symbols. The first starts at zero.
func divide(symbols []symbol) []stretch {
	stretches, lastMark := []stretch{{0, other}}, uint32(0)
	for _, s := range symbols {
		part, isBackend := markOf(s)
		if part == "" {
			continue
		}
		start := s.at
		if isBackend {
			start = lastMark + 1
		}
		if part != stretches[len(stretches)-1].part {
			stretches = append(stretches, stretch{start, part})
		}
		lastMark = s.at
	}
	return stretches
}
