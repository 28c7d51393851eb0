% Functions of toolboxes. An assignment may ban them; with these the rest of the work can still be judged.

grader_define('training test', 'varargout = {varargin{1}.NAME(varargin{2})}');
grader_define('immse', 'varargout = {mean((varargin{1} - varargin{2}) .^ 2, ''all'')}');

function weights = regress(y, X)
  complete = ~any(isnan([X, y]), 2);
  weights = mldivide(X(complete, :), y(complete));
end

function sample = randsample(population, count, with_replacement = false)
  if isscalar(population)
    population = (1:population)';
  end
  if with_replacement
    sample = population(randi(numel(population), 1, count));
  else
    sample = population(randperm(numel(population), count));
  end
end

function folds = crossvalind(method, count, k = 5)
  if ~strcmpi(method, 'Kfold') || ~isscalar(count)
    grader_unsupported('This form of crossvalind');
  end
  folds = mod(randperm(count)', k) + 1;
end

function partition = cvpartition(count, method, varargin)
  folds = crossvalind(method, count, varargin{:});
  sizes = accumarray(folds, 1)';
  partition = struct('NumObservations', count, 'NumTestSets', numel(sizes), 'TestSize', sizes, ...
                     'TrainSize', count - sizes, 'test', @(k) folds == k, 'training', @(k) folds ~= k);
end
