declare module "jstat" {
  interface Distribution {
    cdf(x: number, degrees: number): number;
    inv(probability: number, degrees: number): number;
  }
  interface Normal {
    cdf(x: number, mean: number, deviation: number): number;
    inv(probability: number, mean: number, deviation: number): number;
  }
  const jStat: { normal: Normal; studentt: Distribution; chisquare: Distribution; inv(matrix: number[][]): number[][] };
  export default jStat;
}
