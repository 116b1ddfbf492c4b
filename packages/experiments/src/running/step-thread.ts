// The entry point of a thread that performs text steps.
import { serveSteps } from "@morphgrid/pipeline";
import { KINDS } from "../steps/kinds.ts";

serveSteps(KINDS);
