	.file	"search.c"
	.text
	.globl	count                           # -- Begin function count
	.p2align	4
	.type	count,@function
count:                                  # @count
# %bb.0:
	pushq	%rax
	testq	%rdi, %rdi
	je	.LBB0_11
# %bb.1:
	xorl	%eax, %eax
	leaq	.LJTI0_0(%rip), %rcx
	jmp	.LBB0_2
.LBB0_6:                                #   in Loop: Header=BB0_2 Depth=1
	addl	$-3, %eax
	incq	%rdi
	.p2align	4
.LBB0_2:                                # =>This Inner Loop Header: Depth=1
	movzbl	(%rdi), %edx
	cmpq	$52, %rdx
	ja	.LBB0_8
# %bb.3:                                #   in Loop: Header=BB0_2 Depth=1
	movslq	(%rcx,%rdx,4), %rdx
	addq	%rcx, %rdx
	jmpq	*%rdx
.LBB0_4:                                #   in Loop: Header=BB0_2 Depth=1
	addl	%esi, %eax
	incq	%rdi
	jmp	.LBB0_2
.LBB0_7:                                #   in Loop: Header=BB0_2 Depth=1
	xorl	%esi, %eax
.LBB0_8:                                #   in Loop: Header=BB0_2 Depth=1
	incq	%rdi
	jmp	.LBB0_2
.LBB0_5:                                #   in Loop: Header=BB0_2 Depth=1
	addl	%eax, %eax
	incq	%rdi
	jmp	.LBB0_2
.LBB0_9:
	movl	$-1, %eax
.LBB0_10:
	popq	%rcx
	retq
.LBB0_11:
	callq	abort@PLT
.Lfunc_end0:
	.size	count, .Lfunc_end0-count
	.section	.rodata,"a",@progbits
	.p2align	2, 0x0
.LJTI0_0:
	.long	.LBB0_9-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_8-.LJTI0_0
	.long	.LBB0_4-.LJTI0_0
	.long	.LBB0_5-.LJTI0_0
	.long	.LBB0_6-.LJTI0_0
	.long	.LBB0_7-.LJTI0_0
	.long	.LBB0_10-.LJTI0_0
                                        # -- End function
	.section	".note.GNU-stack","",@progbits
