(* Spends a while in each of the places where OCaml 5 runs on another stack. *)
open Effect
open Effect.Deep

external spin_noalloc : unit -> int = "spin_in_c" [@@noalloc]
external call_back : (unit -> int) -> int = "call_back"

let sink = ref 0
let use x = sink := !sink + x

let[@inline never] repeat work =
  let finish = Sys.time () +. 0.08 in
  while Sys.time () < finish do work () done

let[@inline never] spin () =
  let x = ref 1 in
  for i = 1 to 200_000 do x := (!x * 31 + i) mod 1_000_003 done; (* line 17 *)
  !x

let[@inline never] noalloc () = use (spin_noalloc ())
let[@inline never] c_call () = for i = 1 to 2000 do use (String.length (string_of_int i)) done
let[@inline never] called_back () = spin () + 1
let[@inline never] callback () = use (call_back called_back)

(* The collector is called from inside a handler, where the frame is larger. *)
let[@inline never] collecting () =
  let kept = ref [] in
  try
    for i = 1 to 100_000 do kept := i :: !kept done;
    use (List.length !kept)
  with Exit -> ()

type _ Effect.t += Pause : unit Effect.t

let[@inline never] inner_fiber () = perform Pause; use (spin ())
let[@inline never] outer_fiber () = try_with inner_fiber () { effc = (fun _ -> None) }; use 1
let[@inline never] resume (k : (unit, unit) continuation) = continue k (); use 1

let[@inline never] effects () =
  try_with outer_fiber ()
    { effc = (fun (type a) (e : a Effect.t) ->
        match e with Pause -> Some (resume : (a, unit) continuation -> unit) | _ -> None) };
  use 1

let[@inline never] rec descend depth last = if depth = 0 then last () else descend (depth - 1) last + 1
let[@inline never] deep () = use (descend 3000 spin)

(* A new fiber's stack is small. *)
let[@inline never] growing () =
  for _ = 1 to 200 do use (try_with (descend 100) (fun () -> 0) { effc = (fun _ -> None) }) done

let[@inline never] raising () =
  for _ = 1 to 200 do try use (descend 50 (fun () -> raise Exit)) with Exit -> () done

let[@inline never] in_domain () = repeat noalloc; use 1
let[@inline never] in_thread () = repeat c_call; use 1

let () =
  while Array.length Sys.argv > 1 do effects () done;
  Printexc.record_backtrace true;
  List.iter repeat [ noalloc; c_call; callback; collecting; effects; deep; growing; raising ];
  Domain.join (Domain.spawn in_domain);
  Thread.join (Thread.create in_thread ())
