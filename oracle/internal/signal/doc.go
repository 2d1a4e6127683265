// Package signal tells what a run of a compiler has reached: the forms in its output
// ([Reader]), the blocks of its own code that ran ([Map]), and which program of a batch
// caused what ([Recording]).
package signal
