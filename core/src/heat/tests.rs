use super::*;

/// Each sample as `WEIGHT SYMBOL LINES…`.
fn read(text: &str) -> Vec<String> {
    let describe = |sample: &Sample| {
        let stack = sample.stack.iter().map(|at| format!(" {}:{}", at.file, at.line));
        format!("{} {}{}", sample.weight, sample.symbol, String::from_iter(stack))
    };
    read_perf("p", text.as_bytes()).unwrap().samples.iter().map(describe).collect()
}

fn check(text: &str, expected: &[&str]) {
    assert_eq!(read(text), expected);
    let resaved = format!("\u{feff}{}", text.replace('\n', "\r\n").trim_end());
    assert_eq!(read(&resaved), expected);
    assert_eq!(read(&format!("$ perf\n{text}\n$ exit\n")), expected);
}

#[test]
fn a_script_gives_the_periods_of_its_first_event() {
    check(
        "        my prog 7 [001] 51.917684:    10 cycles:u:  55d7af work+0x3f (/my dir/prog)
  /my dir/a.c:3 (discriminator 2)
        my prog 7 [001] 51.917690:    30 cycles:u:  55d7af work+0x3f (/my dir/prog)
  /my dir/a.c:3
        my prog 7 [001] 51.917691:    99 branches:  55d7af work+0x3f (/my dir/prog)
  /my dir/a.c:3
             cc 7 [001] 51.917699:     5 cycles:u:  7f01aa add+0x1 (/lib/libc.so.6)
  libc.so.6[1aa]
",
        &["5 add", "40 work /my dir/a.c:3"],
    );
}

#[test]
fn of_a_call_chain_only_the_inlined_frames_and_their_host_count() {
    check(
        "prog 7 51.917684: 8 cpu-clock:
\t11d1 mix+0x61
  mix.h:3 (inlined)
\t11d1 ns::work<int, 2>+0x61 (/prog)
  a.cpp:4
\t114e helper+0xe
  main.c:2 (inlined)
\t114e main+0xe (/prog)
  main.c:9

prog 7 51.917699: 2 cpu-clock:
\tffffffff817e72 clear_page+0x5 ([kernel.kallsyms])
  [kernel.kallsyms][ffffffff817e72]
\t114e main+0xe (/prog)
  main.c:9
",
        &["2 clear_page", "8 ns::work<int, 2> mix.h:3 a.cpp:4"],
    );
}

#[test]
fn a_script_needs_no_more_than_addresses_and_lines() {
    check("   55d7af face\n  a.c:3\n   55d7b0 face\n  a.c:3\n", &["2 face a.c:3"]);
    check("   55d7af\n  a.c:3\n   55d7b0\n  a.c:4\n", &["1  a.c:3", "1  a.c:4"]);
}

#[test]
fn a_report_gives_the_share_of_each_row_without_its_callees() {
    check(
        "# Children      Self  Symbol     Source:Line
# ........  ........  .........  ...........
    99.12%     0.00%  [.] main   main+942638
            |
            ---main
    80,50%    80,50%  [.] work   a.c:3
    10.00%     9.00%  [.] work   a.c:4
     1.00%     1.00%  [.] rare   longer.c:12
# Overhead  Symbol     Source:Line
    50.00%  [.] other  a.c:9
",
        &["100 rare", "8050 work a.c:3", "900 work a.c:4"],
    );
    check("# Overhead|Samples|Source:Line\n 75.00% | 3 |a.c:3\n", &["7500  a.c:3"]);
}

#[test]
fn what_is_not_a_profile_says_what_to_do() {
    for (bytes, error) in [
        (&b"PERFILE2\x68\0"[..], ProfileError::Recording),
        (b"\x81rforpl\xff\x0a", ProfileError::RawCounters),
        (b"prog 7 51.917684: 8 cycles: 11d1 work+0x61 (/prog)\n", ProfileError::NoLines),
        (b"# Overhead  Symbol\n  90.00%  [.] work\n", ProfileError::NoLines),
        (b"define void @f() {\nentry:\n  ret void\n}\n", ProfileError::Unknown),
        (b"0000 <f>:\n; a.c:3\n  4: 48 89 e5  mov %rsp,%rbp\n", ProfileError::Unknown),
        (b"0000 <f>:\nf():\n  4:\t48 89 e5\tmov %rsp,%rbp\n/a.c:3\n", ProfileError::Unknown),
        (b"", ProfileError::Unknown),
    ] {
        assert_eq!(read_perf("p", bytes), Err(error), "{}", String::from_utf8_lossy(bytes));
    }
}
