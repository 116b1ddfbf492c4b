declare module "jstat" {
  interface Distribution {
    cdf(x: number, degrees: number): number;
    inv(probability: number, degrees: number): number;
  }
  const jStat: { studentt: Distribution; chisquare: Distribution; inv(matrix: number[][]): number[][] };
  export default jStat;
}
